import { isFailure, memoize, WORKSPACE_PROJECT, type Finding, type Folder } from '@codedecay/core';
import { openFolder, openWorkspace, recapText, reportPath, Run } from '@codedecay/pipeline';
import { publishToGithub, renderClosingLine, renderFindings, renderRunNotes } from '@codedecay/report';
import type { PostTasksExecutionContext } from '@nx/devkit';
import { readCommandLine, rerunCommand } from './command-line';
import { isDistributed } from './nx-run';
import { namesGate, type TargetNamer } from './options';

/** Judges and reports the whole run, and frees the checkout. It throws the verdict when that is no pass. */
export async function endRun(
  context: PostTasksExecutionContext,
  nameOf: TargetNamer,
  hasPlanned: boolean,
): Promise<void> {
  const folder = openFolder(context.workspaceRoot);
  const run = hasPlanned ? Run.join(folder, context.id) : await startEmptyRun(folder, context, nameOf);
  // With no plan under this id, `codedecay execute` started Nx and reports itself.
  if (!run) return;
  try {
    // With no gate, nobody asked.
    if (hasPlanned && !context.argv.some(namesGate(nameOf)) && run.plan.selection.projects.length === 0)
      return;

    const { report } = run.finish();
    const closing = renderClosingLine(report, false, { path: reportPath(run.plan.config.report) });
    process.stdout.write(publishToGithub(report));

    const hasFailed = isFailure(report.summary.status);
    // A gate leaves out the gaps that other projects' tests could close.
    const gapsAtGate = memoize((project: string) =>
      run.judgeProjects([project]).report.findings.map(({ gap }) => gap),
    );
    const isLate = ({ project, gap }: Finding) =>
      project !== WORKSPACE_PROJECT && !gapsAtGate(project).includes(gap);
    const unseen = report.findings.filter(
      (one) =>
        !(hasPlanned && one.rule === 'cannot-run') &&
        ((hasFailed && !wasShown(context, nameOf, one)) || isLate(one)),
    );
    const findings = renderFindings({ ...report, findings: unseen, results: [], toolAdapters: [] }, false);
    const lead = findings && `\n${findings}\n`;
    // Under the daemon, nothing that a hook prints is seen, but what it throws is.
    if (hasFailed) throw withoutStack(`${lead}${recapText(report, false)}${closing}`);
    console.log(`${unseen.length > 0 ? lead : ''}${renderRunNotes(report)}\n${closing}`);
  } finally {
    run.release();
  }
}

/** Nx ran no plan task: nothing is affected, or the gates' dependencies were left out. Both need a verdict. */
async function startEmptyRun(
  folder: Folder,
  { id, argv, nxJsonConfiguration, taskResults }: PostTasksExecutionContext,
  nameOf: TargetNamer,
): Promise<Run | undefined> {
  if (isDistributed()) return undefined;
  const { narrowed, ...scope } = readCommandLine(argv, nxJsonConfiguration);
  const gated = Object.values(taskResults).flatMap(({ task: { target } }) =>
    target.target === nameOf('execute') ? [target.project] : [],
  );
  const request = { ...scope, lockId: id, rerun: rerunCommand(folder, nameOf('execute'), scope.base) };
  return Run.start(folder, request, { log: console.log }, () => ({
    workspace: openWorkspace(folder),
    select: (checks) => ({
      projects: gated,
      checks: checks.filter(({ project }) => gated.includes(project)).map((check) => check.id),
      narrowed,
    }),
  }));
}

/** A failed task has printed its findings already. */
function wasShown(
  { taskResults }: PostTasksExecutionContext,
  nameOf: TargetNamer,
  { project, check }: Finding,
): boolean {
  return [nameOf('execute'), nameOf(check)].some(
    (target) => taskResults[`${project}:${target}`]?.status === 'failure',
  );
}

function withoutStack(message: string): Error {
  return Object.assign(new Error(message), { stack: message });
}
