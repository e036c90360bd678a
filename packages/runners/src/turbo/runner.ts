import { unique } from '@codedecay/core';
import { LOCK_TOKEN } from '@codedecay/pipeline';
import { invoke } from '../invoke';
import { noRunner } from '../no-runner';
import type { RunnerContext, TaskRunner } from '../task-runner';
import { findTurboFile, packageNameOf, turboProjects, whyTooOld } from './config';
import { taskIdOf, turboFiles } from './scripts';
import { clearKeys, findMismatch, isOurTask } from './sync';

/** Drives the workspace's own `turbo` binary. */
export function turboRunner(context: RunnerContext): TaskRunner {
  const { folder } = context;
  return {
    name: 'turbo',
    projects: async () => turboProjects(folder),
    async runTasks(tasks, projects) {
      const names = new Map(projects.map((project) => [project.name, packageNameOf(folder, project)]));
      const ids = tasks.map(({ project, target }) => `${names.get(project) ?? '//'}#${target}`);
      // With no flag that an older Turborepo lacks.
      return (await invoke(context, ['turbo', 'run', ...ids], { env: { TURBO_UI: 'false' } })) ? [] : tasks;
    },
    service: noRunner(context).service,

    async checkTasks() {
      const tooOld = whyTooOld(folder);
      if (tooOld) return { reason: tooOld, isFinal: true };
      if (!Object.keys(folder.json(findTurboFile(folder) ?? '')?.['tasks'] ?? {}).some(isOurTask))
        return { reason: 'CodeDecay is not set up in turbo.' };
      return {
        findMismatch,
        clear: clearKeys,
        filesOf: turboFiles,
        startsServers: false,
        async run({ selected, plan }) {
          // Tasks are named one by one: `--affected` would miss a change to the config or to a root file.
          const ids = unique(selected.map((check) => taskIdOf(folder, check)));
          const flags = ['--continue=dependencies-successful', '--ui=stream'];
          await invoke(context, ['turbo', 'run', ...ids, ...flags], { env: { [LOCK_TOKEN]: plan.lockId } });
        },
      };
    },
  };
}
