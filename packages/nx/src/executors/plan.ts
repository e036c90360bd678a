import { randomUUID } from 'node:crypto';
import { listSome, messageOf, unique, UsageError, WORKSPACE_PROJECT, type Check } from '@codedecay/core';
import {
  dueBeyondGraph,
  isAgent,
  mayLackTask,
  nxProjectSchema,
  openFolder,
  openWorkspace,
  projectsOfGraph,
  Run,
  toTarget,
  touchedPaths,
  type RunRequest,
} from '@codedecay/pipeline';
import { withProgress } from '@codedecay/report';
import type { ExecutorContext, TargetConfiguration } from '@nx/devkit';
import { EXECUTORS, isGate, prerequisitesOf } from '../plugin/targets';
import { judgeGates } from './gate';
import { readCommandLine, rerunCommand } from '../plugin/command-line';
import { currentNxRun, isDistributed } from '../plugin/nx-run';
import { currentRun, executorsFor, isHosted } from './batch';

export const plan = executorsFor<{ isGate?: boolean }>(async (tasks, context, finish) => {
  const gates = tasks.filter(({ options }) => options.isGate);
  for (const { id } of tasks.filter((task) => !gates.includes(task))) {
    await (isHosted() ? verifyHostedPlan(context) : planRun(context));
    finish(id, { success: true, terminalOutput: '' });
  }
  if (gates.length > 0) await judgeGates(gates, context, finish);
});

async function planRun(context: ExecutorContext): Promise<void> {
  const folder = openFolder(context.root);
  const run = currentNxRun() ?? (isDistributed() ? { id: randomUUID(), argv: [] } : undefined);
  if (!run)
    throw new UsageError('The plugin @codedecay/nx/plugin is not in nx.json. Run "nx g @codedecay/nx:init".');

  const { narrowed, ...scope } = readCommandLine(run.argv, context.nxJsonConfiguration);
  const ours = tasksInRun(context);
  const gate =
    Object.entries(context.projectsConfigurations.projects[WORKSPACE_PROJECT]?.targets ?? {}).find(
      ([, target]) => isGate(target),
    )?.[0] ?? '';
  const projects = ours.filter(({ target }) => isGate(target)).map(({ project }) => project);
  const request: RunRequest = { ...scope, lockId: run.id, rerun: rerunCommand(folder, gate, scope.base) };

  // This task's parent is the `nx` process, so the lock lasts as long as the run and no longer.
  const locking = isDistributed() ? undefined : { pid: process.ppid, log: console.log };
  const [all, collects] = [projectsOfGraph(context.projectGraph, folder), collectTargets(context)];
  const isWhole = !narrowed && !isDistributed() && projects.length > 0;
  const started = await Run.start(folder, request, locking, () => ({
    workspace: openWorkspace(folder, all),
    select(checks, { files }) {
      // A cached plan serves whichever checks an agent is given, so it holds them all.
      const selected = checks.filter((check) =>
        isDistributed()
          ? !isAgent(check)
          : collects.has(check.id) || (mayLackTask(check) && projects.includes(check.project)),
      );
      assertPrerequisitesInherited(selected, collects);
      const missed = isWhole
        ? dueBeyondGraph(checks, all, touchedPaths(files)).filter((check) => !isAgent(check))
        : [];
      return {
        projects: isDistributed() ? [] : unique([...projects, ...missed.map(({ project }) => project)]),
        checks: unique([...selected, ...missed].map(({ id }) => id)),
        narrowed,
        isJudgedWhole: !isDistributed(),
      };
    },
  }));
  if (started.error) throw new UsageError(messageOf(started.error));
  // Nx has chosen its tasks by now, and has none for a project that reaches the change only by a path or an alias.
  const taskless = started.selected.filter(({ id }) => !isDistributed() && !collects.has(id));
  if (taskless.length > 0)
    await withProgress(process.stdout, (progress) => started.collect(taskless, progress));
}

async function verifyHostedPlan(context: ExecutorContext): Promise<void> {
  assertPrerequisitesInherited(currentRun(context).plan.checks, collectTargets(context));
}

function tasksInRun({
  taskGraph,
  projectsConfigurations,
}: ExecutorContext): { project: string; target: TargetConfiguration }[] {
  return Object.values(taskGraph?.tasks ?? {}).map(({ target: { project, target } }) => ({
    project,
    target: projectsConfigurations.projects[project]?.targets?.[target] ?? {},
  }));
}

/** The collect targets in this run, by the id of their check. */
function collectTargets(context: ExecutorContext): Map<string, TargetConfiguration> {
  const collects = tasksInRun(context).filter(({ target }) => target.executor === EXECUTORS.collect);
  return new Map(collects.map(({ project, target }) => [`${project}:${target.options?.check}`, target]));
}

/**
 * While the graph is built, we cannot see what other plugins infer. If one gave `test` a prerequisite,
 * the check would run without it, on a stale build.
 */
function assertPrerequisitesInherited(checks: Check[], collects: Map<string, TargetConfiguration>): void {
  const namesOf = (dependsOn: unknown) =>
    toTarget(
      nxProjectSchema.parse({ targets: { own: { dependsOn } } }).targets['own'] ?? {},
      { name: '', root: '.' },
      {},
    ).dependsOn ?? [];
  for (const check of checks.filter(({ id }) => collects.has(id))) {
    const actual = namesOf(collects.get(check.id)?.dependsOn);
    const missing = namesOf(prerequisitesOf(check)).filter((name) => !actual.includes(name));
    if (missing.length > 0) {
      throw new UsageError(
        `The tests of ${check.project} need ${listSome(missing)} first, which its ${check.kind} check could not inherit. Add dependsOn: ${JSON.stringify(missing)} to that check in the CodeDecay config.`,
      );
    }
  }
}
