import { join } from 'node:path';
import {
  execPrefix,
  groupBy,
  lazy,
  readJsonIfValid,
  shellCommand,
  unique,
  UsageError,
  withTemporaryFolder,
  WORKSPACE_PROJECT,
  type Folder,
} from '@codedecay/core';
import { LOCK_TOKEN, projectsOfGraph, type NxGraph, type PlannedCheck } from '@codedecay/pipeline';
import semver from 'semver';
import { invoke } from './invoke';
import type { RunnerContext, TaskRunner } from './task-runner';

interface OurTarget {
  executor?: string;
  options?: { check?: string };
}

const QUIET = { NX_TUI: 'false' };

/** Drives the workspace's own `nx` binary. */
export function nxRunner(context: RunnerContext): TaskRunner {
  const graph = lazy(() => readGraph(context));
  const runMany = (targets: string[], projects: string[], env = {}, flags: string[] = []) =>
    invoke(
      context,
      ['nx', 'run-many', `--targets=${targets.join(',')}`, `--projects=${projects.join(',')}`, ...flags],
      { env: { ...QUIET, ...env } },
    );

  return {
    name: 'nx',
    projects: async () => projectsOfGraph(await graph(), context.folder),
    async runTasks(tasks) {
      const failed = [];
      for (const [target, same] of groupBy(tasks, (task) => task.target)) {
        if (
          !(await runMany(
            [target],
            same.map(({ project }) => project),
          ))
        )
          failed.push(...same);
      }
      return failed;
    },
    service: ({ project, target }) => ({
      command: shellCommand([...execPrefix(context.folder), 'nx', 'run', `${project}:${target}`]),
      cwd: '.',
    }),

    async checkTasks() {
      const { nodes } = await graph();
      const targetsOf = (project: string) =>
        Object.entries((nodes[project]?.data as { targets?: Record<string, OurTarget> })?.targets ?? {});
      if (!targetsOf(WORKSPACE_PROJECT).some(([, { executor }]) => executor === '@codedecay/nx:plan'))
        return { reason: 'CodeDecay is not set up in nx.' };
      const targetOf = ({ project, kind }: PlannedCheck) =>
        targetsOf(project).flatMap(([name, { executor, options }]) =>
          executor === '@codedecay/nx:collect' && options?.check === kind ? [name] : [],
        );

      return {
        startsServers: true,
        async run({ selected, plan: { checks, lockId } }) {
          const ids = new Set(selected.map(({ id }) => id));
          // Nx runs every named target on every named project, so projects with only a part of them go apart.
          const kinds = new Set(selected.map(({ kind }) => kind));
          const partial = new Set(
            checks.filter(({ id, kind }) => kinds.has(kind) && !ids.has(id)).map(({ project }) => project),
          );
          const byProject = groupBy(selected, ({ project }) => project);
          const partOf = ({ project }: PlannedCheck) =>
            partial.has(project)
              ? byProject
                  .get(project)
                  ?.map(({ kind }) => kind)
                  .join()
              : '';
          for (const group of groupBy(
            selected.filter((check) => targetOf(check).length > 0),
            partOf,
          ).values()) {
            const projects = unique(group.map(({ project }) => project));
            await runMany(
              unique(group.flatMap(targetOf)),
              projects,
              { [LOCK_TOKEN]: lockId },
              batchFlags(context.folder, group),
            );
          }
        },
      };
    },
  };
}

/** Before 22.6, Nx makes batches only when it is told to, and then of the tasks that ours depend on too. */
export function batchFlags(workspace: Folder, checks: Pick<PlannedCheck, 'dependsOn'>[]): string[] {
  const isOld = semver.satisfies(workspace.installed('nx') ?? '', '<22.6');
  const isAllOurs = checks.every(({ dependsOn }) => dependsOn.length === 0);
  return isOld && isAllOurs && process.env['NX_BATCH_MODE'] !== 'false' ? ['--batch'] : [];
}

function readGraph(context: RunnerContext): Promise<NxGraph> {
  return withTemporaryFolder(async (folder) => {
    const file = join(folder, 'graph.json');
    let said = '';
    await invoke({ ...context, output: (text) => (said += text) }, ['nx', 'graph', `--file=${file}`], {
      env: QUIET,
    });
    const written = readJsonIfValid<{ graph: NxGraph }>(file);
    if (written) return written.graph;
    throw new UsageError(`Nx could not build the project graph. Mend what it says:\n${said.trim()}`);
  });
}
