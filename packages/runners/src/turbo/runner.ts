import { LOCK_TOKEN } from '@codedecay/pipeline';
import { invoke } from '../invoke';
import { noRunner } from '../no-runner';
import type { RunnerContext, TaskRunner } from '../task-runner';
import { findTurboFile, packageNameOf, turboProjects } from './config';
import { assertInSync, isOurTask } from './sync';
import { taskIdOf, turboFiles } from './tasks';

/** Drives the workspace's own `turbo` binary. */
export function turboRunner(context: RunnerContext): TaskRunner {
  const { folder } = context;
  const run = (tasks: string[], env = {}) =>
    invoke(context, ['turbo', 'run', ...tasks, '--continue=dependencies-successful', '--ui=stream'], { env });
  return {
    name: 'turbo',
    projects: async () => turboProjects(folder),
    async runTasks(tasks, projects) {
      const names = new Map(projects.map((project) => [project.name, packageNameOf(folder, project)]));
      return (await run(tasks.map(({ project, target }) => `${names.get(project) ?? '//'}#${target}`)))
        ? []
        : tasks;
    },
    service: noRunner(context).service,

    async checkTasks() {
      if (!Object.keys(folder.json(findTurboFile(folder) ?? '')?.['tasks'] ?? {}).some(isOurTask))
        return undefined;
      return {
        verify: assertInSync,
        filesOf: turboFiles,
        startsServers: false,
        async run({ checks, selection, lockId }) {
          // Tasks are named one by one: `--affected` would miss a change to the config or to a root file.
          const ids = new Set(selection.checks);
          await run(
            checks.filter(({ id }) => ids.has(id)).map((check) => taskIdOf(context, check)),
            { [LOCK_TOKEN]: lockId },
          );
        },
      };
    },
  };
}
