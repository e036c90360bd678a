import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { AgentPlan } from '@codedecay/adapters';
import { readJsonIfValid, writeAtomically, type Check, type Report } from '@codedecay/core';
import { fileOf, summarize, type Reported } from '@codedecay/report';
import { worstFirst } from '../judge/findings';
import { planChecks } from '../plan/checks';
import { isAgent } from '../plan/create-check';
import { archiveRun, LATEST_FOLDER } from '../run/archive';
import { holdingCheckout, type LockOptions } from '../run/checkout-lock';
import { Run, type AsideOptions } from '../run/run';
import { ignoreLocalFolder } from '../workspace/local-folder';
import { newRunId } from '../plan/run-plan';
import type { Workspace } from '../workspace/workspace';
import { assignmentOf, type Assignment } from './assignment';
import { renderBundle } from './bundle';

export const NO_AGENT =
  'No agent is configured. Set toolAdapters.agentProcess.command in the CodeDecay config.';

export function findAgent(workspace: Workspace): Check | undefined {
  return workspace.config.toolAdapters?.['agentProcess'] && planChecks(workspace).find(isAgent);
}

/** The agent that a whole run ends with, if any. */
export function findAgentOfRun(workspace: Workspace): Check | undefined {
  const agent = findAgent(workspace);
  return (agent?.plan as AgentPlan | undefined)?.onExecute ? agent : undefined;
}

/** Writes the bundle and runs the user's agent command on it. */
export function handToAgent(
  workspace: Workspace,
  agent: Check,
  assignment: Assignment,
  options: AsideOptions,
): Promise<Run> {
  const plan = agent.plan as AgentPlan;
  ignoreLocalFolder(workspace.root);
  if (plan.command) writeAtomically(join(workspace.root, plan.bundlePath), renderBundle(assignment, plan));
  return Run.aside(workspace, agent, options);
}

/**
 * Hands a finished run to the agent, and returns that run with what the agent said. The checkout must
 * not be locked, because the agent may run the checks to test its fixes.
 */
export async function runAgent(
  workspace: Workspace,
  agent: Check,
  run: Reported,
  options: LockOptions & { rerun: string },
): Promise<Report> {
  const { root, config } = workspace;
  const said = (await handToAgent(workspace, agent, assignmentOf(run.report), options)).judgeAll().report;

  const { results, summary, runId } = run.report;
  const toolAdapters = [
    ...run.report.toolAdapters.filter(({ kind }) => kind !== agent.kind),
    ...said.toolAdapters,
  ];
  const report: Report = {
    ...run.report,
    runId: newRunId(),
    summary: summarize([...results, ...toolAdapters], summary.durationMs + said.summary.durationMs),
    toolAdapters,
    gaps: [...(run.report.gaps ?? []).filter(({ check }) => check !== agent.kind), ...(said.gaps ?? [])],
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
