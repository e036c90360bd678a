import { UsageError } from '@codedecay/core';
import { noRunner } from './no-runner';
import { nxRunner } from './nx-runner';
import type { RunnerContext, RunnerName, TaskRunner } from './task-runner';
import { findTurboFile } from './turbo/config';
import { turboRunner } from './turbo/runner';

/**
 * The workspace's task runner. It lists the projects and runs prerequisites even under `--runner none`,
 * which only keeps the checks themselves out of it.
 */
export function chooseRunner(context: RunnerContext, wanted?: RunnerName): TaskRunner {
  const { folder } = context;
  const present = {
    nx: folder.has('nx.json') && folder.installed('nx') !== undefined,
    turbo: findTurboFile(folder) !== undefined && folder.installed('turbo') !== undefined,
  };
  if (wanted && wanted !== 'none' && !present[wanted]) {
    throw new UsageError(
      `This workspace has no ${wanted}.json, or ${wanted} is not installed. Install its dependencies, or use --runner none.`,
    );
  }
  const prefersTurbo =
    wanted === 'turbo' || (wanted !== 'nx' && !folder.read('nx.json')?.includes('@codedecay/nx'));
  if (present.turbo && (prefersTurbo || !present.nx)) return turboRunner(context);
  return present.nx ? nxRunner(context) : noRunner(context);
}
