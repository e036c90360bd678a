import { statusOfRun, WORKSPACE_PROJECT, type Masker, type Remark, type Verdict } from '@codedecay/core';
import type { Scope } from '../change/scope';
import { isAgent } from '../plan/create-check';
import type { PlannedCheck, RunPlan } from '../plan/run-plan';
import { workspaceProject } from '../workspace/workspace';
import { admit, type Result } from './admit';
import { describeChange } from './change';
import { judgeCommands } from './commands';
import { gatherFacts } from './facts';
import { createSourceViewer, finishFindings, type Origin } from './findings';
import { gateRemarks, gateVerdict } from './gate';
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

  const commands: Verdict['commands'] = [];
  const tools: Verdict['tools'] = [];
  const remarks: (Remark & Origin)[][] = [];
  for (const { check, evidence } of facts.judged.filter((one) => !one.evidence.isIdle)) {
    const origin = {
      project: check.project,
      check: check.kind,
      rerun: check.rerun,
      trusted: !isAgent(check),
    };
    const own = check.commands
      ? judgeCommands(check, evidence, plan.runId, masks.command)
      : judgeTool(check, evidence, facts, masks.command);
    if ('commands' in own) commands.push(...own.commands);
    else tools.push(own.tool);
    remarks.push(own.remarks.map((remark) => ({ ...remark, ...origin })));
  }
  const aboutRun = gateRemarks(facts, edited, only);
  const gate = gateVerdict(aboutRun, plan.rerun);
  const origin = { project: WORKSPACE_PROJECT, check: 'gate', rerun: plan.rerun, trusted: true };
  remarks.push(aboutRun.map(({ isError, ...remark }) => ({ ...remark, ...origin })));

  const source = createSourceViewer(scope, masks.source);
  const findings = finishFindings(remarks.flat(), scope, source);
  const all = [
    ...commands,
    ...tools,
    ...(gate ? [{ ...gate, kind: 'gate', project: WORKSPACE_PROJECT }] : []),
  ];
  const projects = [...plan.projects, workspaceProject].filter(({ name }) => !only || only.includes(name));
  return {
    runId: plan.runId,
    generatedAt: now.toISOString(),
    durationMs: now.getTime() - plan.startedMs,
    status: statusOfRun(all),
    scope: { kind: scope.kind, baseRef: plan.base, head: scope.head, gitPrefix: scope.gitPrefix },
    shard: plan.shard && {
      ...plan.shard,
      defers: remarks.flat().some(({ isDeferred }) => isDeferred) || undefined,
    },
    configFile: plan.configFile,
    projects: projectResults(projects, new Set(only ?? plan.selection.projects), all, findings),
    commands,
    tools,
    gate,
    findings,
    change: describeChange(facts, source),
    coverage: facts.merged,
  };
}
