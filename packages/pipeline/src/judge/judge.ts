import { join } from 'node:path';
import {
  VERSION,
  WORKSPACE_PROJECT,
  type AdapterEntry,
  type CommandEntry,
  type Report,
} from '@codedecay/core';
import { renderLcov, type Verdict } from '@codedecay/report';
import { workspaceProject } from '../workspace/workspace';
import { isAgent } from '../plan/create-check';
import { REPLAY } from '../replay/plan';
import type { PlannedCheck, RunPlan } from '../run/run-plan';
import type { Scope } from '../scope';
import { judgeAdapter } from './adapter-entry';
import { admit, type Result } from './admit';
import type { Draft } from './assessment';
import { describeChange } from './change';
import { judgeCommands } from './command-entries';
import { gatherFacts } from './facts';
import { createSourceViewer, finishFindings, type Origin } from './findings';
import { gateEntry, gateFindings } from './gate';
import { projectResults, summarize } from './summary';

export interface Trial {
  root: string;
  plan: RunPlan;
  scope: Scope;
  checks: PlannedCheck[];
  results: Map<string, Result>;
  /** Names the projects whose gates these are. Without it, the whole run is judged. */
  only?: string[];
  now: Date;
}

/** Evidence, thresholds and the diff in; the verdict out. It runs nothing, writes nothing and is never cached. */
export function judge({ root, plan, scope, checks, results, only, now }: Trial): Verdict {
  const judged = checks.map((check) => ({
    check,
    evidence: admit(check, results.get(check.id) ?? 'missing', scope, plan.runId),
  }));
  const facts = gatherFacts(plan, scope, judged, only);

  const commands: CommandEntry[] = [];
  const adapters: AdapterEntry[] = [];
  const drafts: (Draft & Origin)[][] = [];
  for (const { check, evidence } of judged) {
    // A replay with nothing to replay is the ordinary case, and no news.
    if (check.kind === REPLAY && !evidence.replay && !evidence.failure) continue;
    const origin = {
      project: check.project,
      check: check.kind,
      rerun: check.rerun,
      trusted: !isAgent(check),
    };
    const verdict =
      check.evidenceKind === 'execution'
        ? judgeCommands(check, evidence, plan.runId)
        : judgeAdapter(check, evidence, facts);
    if ('entries' in verdict) commands.push(...verdict.entries);
    else adapters.push(verdict.entry);
    drafts.push(verdict.drafts.map((draft) => ({ ...draft, ...origin })));
  }
  const gate = gateFindings(facts, only);
  adapters.push(...gateEntry(gate, plan.rerun));
  drafts.push(
    gate.map(({ isError, ...draft }) => ({
      ...draft,
      project: WORKSPACE_PROJECT,
      check: 'gate',
      rerun: plan.rerun,
      trusted: true,
    })),
  );

  const source = createSourceViewer(scope);
  const findings = finishFindings(drafts.flat(), scope, source);
  const entries = [...commands, ...adapters];
  const projects = [...plan.projects, workspaceProject].filter(({ name }) => !only || only.includes(name));
  const report: Report = {
    schemaVersion: 1,
    tool: 'CodeDecay',
    version: VERSION,
    generatedAt: now.toISOString(),
    runId: plan.runId,
    summary: summarize(entries, now.getTime() - plan.startedMs),
    scope: { kind: scope.kind, baseRef: plan.base, head: scope.head, gitPrefix: scope.gitPrefix },
    projects: projectResults(projects, new Set(only ?? plan.selection.projects), entries, findings),
    results: commands,
    toolAdapters: adapters,
    findings,
    change: describeChange(facts, source),
    shard: plan.shard,
    configSource: plan.configFile && join(root, plan.configFile),
  };
  return { report, lcov: () => renderLcov(facts.merged) };
}
