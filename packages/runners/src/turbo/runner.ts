import { availableParallelism } from 'node:os';
import { unique, type Folder } from '@codedecay/core';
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
          const flags = ['--continue=dependencies-successful', '--ui=stream', ...concurrencyIn(folder)];
          await invoke(context, ['turbo', 'run', ...ids, ...flags], { env: { [LOCK_TOKEN]: plan.lockId } });
        },
      };
    },
  };
}

/**
 * Turborepo runs ten tasks at once on any machine. Each of ours keeps a test runner up, and on a crowded machine
 * tests time out. A number that the user has chosen holds.
 */
function concurrencyIn(folder: Folder): string[] {
  const { concurrency, global } = folder.json(findTurboFile(folder) ?? '') ?? {};
  const isChosen = process.env['TURBO_CONCURRENCY'] ?? concurrency ?? Object(global).concurrency;
  return isChosen ? [] : [`--concurrency=${Math.min(10, Math.max(3, availableParallelism()))}`];
}
