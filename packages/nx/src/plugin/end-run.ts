import { isFailure } from '@codedecay/core';
import {
  archiveRun,
  failedPlan,
  lockCheckout,
  openFolder,
  openJudge,
  openWorkspace,
  readPlan,
  reportPath,
  startRun,
  unlockCheckout,
} from '@codedecay/pipeline';
import type { RunPlan, RunRequest } from '@codedecay/pipeline';
import { publishToGithub, renderClosingLine, renderFindings, renderRunNotes } from '@codedecay/report';
import type { PostTasksExecutionContext } from '@nx/devkit';
import { readCommandLine, rerunCommand } from './command-line';
import { isDistributed } from './nx-run';
import type { TargetNamer } from './options';

/** Judges and reports the whole run, and frees the checkout. It throws the verdict when that is no pass. */
export async function endRun(
  context: PostTasksExecutionContext,
  nameOf: TargetNamer,
  hasPlanned: boolean,
): Promise<void> {
  const root = openFolder(context.workspaceRoot).workspaceRoot;
  try {
    const plan = hasPlanned ? readPlan(root, context.id) : await planEmptyRun(root, context, nameOf);
    // With no plan under this id, `codedecay execute` started Nx and reports itself. With no gate, nobody asked.
    if (!plan || (hasPlanned && plan.selection.projects.length === 0)) return;

    const verdict = (await openJudge(root, plan)).run();
    archiveRun(root, verdict, plan.config.report);
    const { report } = verdict;
    const closing = renderClosingLine(report, false, { path: reportPath(plan.config.report) });
    process.stdout.write(publishToGithub(report));
    if (!isFailure(report.summary.status)) return console.log(`${renderRunNotes(report)}\n${closing}`);

    // Under the daemon, nothing that a hook prints is seen, but what it throws is.
    const unseen = report.findings.filter(
      ({ rule, check, project }) =>
        !wasShown(context, nameOf, project, check) && !(hasPlanned && rule === 'cannot-run'),
    );
    const findings = renderFindings({ ...report, findings: unseen, results: [], toolAdapters: [] }, false);
    throw withoutStack(`${findings && `\n${findings}\n`}${closing}`);
  } finally {
    unlockCheckout(root, context.id);
  }
}

/** Nx ran no plan task: nothing is affected, or the gates' dependencies were left out. Both need a verdict. */
async function planEmptyRun(
  root: string,
  { id, argv, nxJsonConfiguration, taskResults }: PostTasksExecutionContext,
  nameOf: TargetNamer,
): Promise<RunPlan | undefined> {
  if (isDistributed()) return undefined;
  const { narrowed, ...scope } = readCommandLine(argv, nxJsonConfiguration);
  const gated = Object.values(taskResults).flatMap(({ task: { target } }) =>
    target.target === nameOf('execute') ? [target.project] : [],
  );
  const request: RunRequest = {
    ...scope,
    lockId: id,
    rerun: (check) => rerunCommand(openFolder(root), nameOf('execute'), scope.base, check),
    select: (checks) => ({
      projects: gated,
      checks: checks.filter(({ project }) => gated.includes(project)).map((check) => check.id),
      narrowed,
    }),
  };
  await lockCheckout(root, id, { log: console.log });
  try {
    return await startRun(openWorkspace(root), request);
  } catch (error) {
    return failedPlan(request, error);
  }
}

/** A failed task has printed its findings already. */
function wasShown(
  { taskResults }: PostTasksExecutionContext,
  nameOf: TargetNamer,
  project: string,
  check: string,
): boolean {
  return [nameOf('execute'), nameOf(check)].some(
    (target) => taskResults[`${project}:${target}`]?.status === 'failure',
  );
}

function withoutStack(message: string): Error {
  return Object.assign(new Error(message), { stack: message });
}
