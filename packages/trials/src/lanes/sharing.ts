import type { Evidence, Suite } from '@codedecay/core';
import { runnerOf } from '@codedecay/suites';
import { idOfSuite, isShared } from '../trace/trace';
import { SharedUse } from './lane';
import type { Lanes } from './lanes';

/**
 * For a suite with no trace, of which nobody knows what its tests share. The work goes beside other work until a
 * `SharedUse`, and then `alone` takes over. It does so at once for all later work on that suite.
 */
export async function besideOthers<Result>(
  { sharers }: Lanes,
  suite: Suite,
  work: () => Promise<Result>,
  alone: () => Promise<Result>,
): Promise<Result> {
  try {
    if (!sharers.has(idOfSuite(suite))) return await work();
  } catch (error) {
    if (!(error instanceof SharedUse)) throw error;
    sharers.add(idOfSuite(suite));
  }
  return alone();
}

export function canRefuseShared(suite: Suite): boolean {
  return runnerOf(suite).refusesShared?.(suite) ?? false;
}

/** Whether two runs of a check's suites can go side by side in copies. A trace shows that, or a guard sees to it. */
export function mayRunTwice(suites: Suite[], { traces = {} }: Pick<Evidence, 'traces'> = {}): boolean {
  const guarded = suites.filter(canRefuseShared).map(idOfSuite);
  const all = Object.entries(traces);
  return all.length > 0 && all.every(([id, trace]) => (trace ? !isShared(trace) : guarded.includes(id)));
}
