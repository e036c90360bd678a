import {
  statusOfRun,
  toMutationJson,
  WORKSPACE_PROJECT,
  type Masker,
  type Remark,
  type Verdict,
} from '@codedecay/core';
import { countMustClose } from './gaps/must-close';
import { describeAudit } from './audit';
import { isExcusedMutant, mutantsInScope } from './mutation';
import type { Scope } from '../change/scope';
import { isAgent } from '../plan/create-check';
import type { PlannedCheck, RunPlan } from '../plan/run-plan';
import { workspaceProject } from '../workspace/workspace';
import { admit, type Result } from './admit';
import { describeChange } from './change';
import { judgeCommands } from './commands';
import { gatherFacts, type Facts } from './facts';
import { createSourceViewer, finishFindings, worstFirst, type Origin } from './findings';
import { formGaps } from './gaps';
import { isExcused, weighAccepted } from './gaps/accepted';
import { gateRemarks, gateVerdict, type GateRemark } from './gate';
import { projectResults } from './summary';
import { judgeTool } from './tool';

export interface Case {
  plan: RunPlan;
  scope: Scope;
  checks: PlannedCheck[];
  results: Map<string, Result>;
  /** Names the projects whose gates these are. Without it, the whole run is judged. */
  only?: string[];
  /** The changed files that are no longer as the run found them. */
  edited: string[];
  /** Hide secrets in source lines, and in commands. */
  masks: { source: Masker; command: Masker };
  now: Date;
}

/** Evidence, thresholds and the change in; the verdict out. It reads no disk, clock or environment. */
export function judge({ plan, scope, checks, results, only, edited, masks, now }: Case): Verdict {
  const admitted = checks.map((check) => ({
    check,
    evidence: admit(check, results.get(check.id) ?? 'missing', scope, plan.runId),
  }));
  const facts = gatherFacts(plan, scope, admitted, only);

  const source = createSourceViewer(scope, masks.source);
  const stateWith = (known: Facts, notes: Remark[] = []) => {
    const ofChecks = judgeChecks(known, masks.command);
    const aboutRun = [...gateRemarks(known, edited, only), ...notes].filter(
      (remark) => !isExcused(remark, known),
    );
    const origin = { project: WORKSPACE_PROJECT, check: 'gate', rerun: plan.rerun, trusted: true };
    const remarks = [
      ...ofChecks.remarks,
      ...aboutRun.map(({ isError, ...remark }: GateRemark) => ({ ...remark, ...origin })),
    ];
    const formed = formGaps(finishFindings(remarks, scope, source), known, source);
    return { ...ofChecks, remarks, formed, gate: gateVerdict(aboutRun, plan.rerun) };
  };
  // An entry names a gap, and what it recorded leaves the scores from which the gaps come.
  const first = stateWith(facts);
  const { accepted, isAccepted, notes } = weighAccepted(first.formed, facts, { now, only });
  const { commands, tools, gate, remarks, formed } =
    accepted.length + notes.length > 0 ? stateWith({ ...facts, isAccepted }, notes) : first;
  const findings = formed.flatMap((one) => one.findings).sort(worstFirst);
  const all = [
    ...commands,
    ...tools,
    ...(gate ? [{ ...gate, kind: 'gate', project: WORKSPACE_PROJECT }] : []),
  ];
  const projects = [...plan.projects, workspaceProject].filter(({ name }) => !only || only.includes(name));
  const mutants = facts.judged.flatMap(({ check, evidence }) =>
    mutantsInScope(check, evidence.mutants ?? [], facts),
  );
  const counted = () => mutants.filter((mutant) => !isExcusedMutant(mutant, { ...facts, isAccepted }));
  return {
    runId: plan.runId,
    generatedAt: now.toISOString(),
    durationMs: now.getTime() - plan.startedMs,
    status: statusOfRun(all),
    scope: { kind: scope.kind, baseRef: plan.base, head: scope.head, gitPrefix: scope.gitPrefix },
    shard: plan.shard && {
      ...plan.shard,
      defers: remarks.some(({ isDeferred }) => isDeferred) || undefined,
    },
    configFile: plan.configFile,
    projects: projectResults(projects, new Set(only ?? plan.selection.projects), all, findings),
    commands,
    tools,
    idle: facts.judged
      .filter(({ evidence }) => evidence.isIdle)
      .map(({ check: { project, kind }, evidence }) => ({ project, kind, reason: evidence.skipped ?? '' })),
    gate,
    findings,
    gaps: formed.map(({ gap }) => gap),
    mustClose: countMustClose(formed, tools),
    accepted,
    change: describeChange(facts, source),
    audit: plan.audit && describeAudit(facts, plan.audit, counted(), source, now),
    mutation: () => (mutants.length > 0 ? toMutationJson(mutants, source.textOf) : ''),
    coverage: facts.merged,
  };
}

function judgeChecks(facts: Facts, mask: Masker) {
  const commands: Verdict['commands'] = [];
  const tools: Verdict['tools'] = [];
  const remarks = facts.judged
    .filter(({ evidence }) => !evidence.isIdle)
    .flatMap(({ check, evidence }): (Remark & Origin)[] => {
      const origin = {
        project: check.project,
        check: check.kind,
        rerun: check.rerun,
        trusted: !isAgent(check),
      };
      const own = check.commands
        ? judgeCommands(check, evidence, facts.plan.runId, mask)
        : judgeTool(check, evidence, facts, mask);
      if ('commands' in own) commands.push(...own.commands);
      else tools.push(own.tool);
      return own.remarks.map((remark) => ({ ...remark, ...origin }));
    });
  return { commands, tools, remarks };
}
