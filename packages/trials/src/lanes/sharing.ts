import type { Evidence, Suite, Trace } from '@codedecay/core';
import { runnerOf } from '@codedecay/suites';
import { idOfSuite, isShared } from '../trace/trace';
import { SharedUse } from './lane';
import type { Lanes } from './lanes';

interface Sharing {
  suite: Suite;
  trace?: Trace | null;
  /** Those that the work may run. By default, all. */
  testFiles?: string[];
  signal?: AbortSignal;
  /** That of the warm runners which must not outlast work that runs alone. */
  key?: () => string;
}

/**
 * Does some work beside other work, or alone on this machine where its tests share something. What no trace has
 * shown, a guard finds out on the way. The work then starts again, and all later work on that suite runs alone.
 */
export async function withRoom<Result>(
  lanes: Lanes,
  { suite, trace, testFiles, signal, key }: Sharing,
  work: (isAlone: boolean) => Promise<Result>,
): Promise<Result> {
  const shares = (trace && isShared(trace, testFiles)) || lanes.sharers.has(idOfSuite(suite));
  try {
    if (!shares) return await work(false);
  } catch (error) {
    if (!(error instanceof SharedUse)) throw error;
    lanes.sharers.add(idOfSuite(suite));
  }
  return lanes.alone(signal, () => work(true), key);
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
