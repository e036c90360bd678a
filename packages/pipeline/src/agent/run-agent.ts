import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { AgentPlan } from '@codedecay/adapters';
import { readJsonIfValid, writeAtomically, type Check, type Evidence, type Report } from '@codedecay/core';
import { fileOf, type Verdict } from '@codedecay/report';
import { collectAlone } from '../collect/alone';
import { judgeAlone } from '../judge/alone';
import { worstFirst } from '../judge/findings';
import { summarize } from '../judge/summary';
import { planChecks } from '../plan/checks';
import { isAgent } from '../plan/create-check';
import { archiveRun, LATEST_FOLDER } from '../run/archive';
import { holdingCheckout, ignoreLocalFolder, type LockOptions } from '../run/checkout-lock';
import { newRunId } from '../run/run-plan';
import type { Workspace } from '../workspace/workspace';
import { assignmentOf, type Assignment } from './assignment';
import { renderBundle } from './bundle';

export function findAgent(workspace: Workspace): Check | undefined {
  return workspace.config.toolAdapters?.['agentProcess'] && planChecks(workspace).find(isAgent);
}

/** Writes the bundle and runs the user's agent command on it. */
export function handToAgent(
  workspace: Workspace,
  agent: Check,
  assignment: Assignment,
  signal?: AbortSignal,
): Promise<Evidence> {
  const plan = agent.plan as AgentPlan;
  ignoreLocalFolder(workspace.root);
  if (plan.command) writeAtomically(join(workspace.root, plan.bundlePath), renderBundle(assignment, plan));
  return collectAlone(workspace, agent, { signal });
}

/**
 * Hands a finished run to the agent, and returns that run with what the agent said. The checkout must
 * not be locked, because the agent may run the checks to test its fixes.
 */
export async function runAgent(
  workspace: Workspace,
  agent: Check,
  run: Verdict,
  options: LockOptions & { rerun: string },
): Promise<Report> {
  const { root, config } = workspace;
  const evidence = await handToAgent(workspace, agent, assignmentOf(run.report), options.signal);
  const said = await judgeAlone(workspace, agent, evidence, options.rerun);

  const { results, summary, runId } = run.report;
  const toolAdapters = [
    ...run.report.toolAdapters.filter(({ kind }) => kind !== agent.kind),
    ...said.toolAdapters,
  ];
  const report: Report = {
    ...run.report,
    runId: newRunId(),
    summary: summarize([...results, ...toolAdapters], summary.durationMs + evidence.durationMs),
    toolAdapters,
    findings: [...run.report.findings.filter(({ check }) => check !== agent.kind), ...said.findings].sort(
      worstFirst,
    ),
  };
  await holdingCheckout(root, randomUUID(), options, async () => {
    // A run that the agent made meanwhile is newer than this one, and stays the latest.
    const isLatest = readJsonIfValid<Report>(join(root, LATEST_FOLDER, fileOf('json')))?.runId === runId;
    archiveRun(root, { ...run, report }, config.report, { asLatest: isLatest });
  });
  return report;
}
