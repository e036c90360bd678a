import type { Suite, Headway } from '@codedecay/core';
import { withMaskedName, type Baseline, type HookedContext } from './context';
import type { Overlay } from './copy/copy';
import type { StartOptions } from './lanes/lane';
import type { Lanes } from './lanes/lanes';
import { withRoom } from './lanes/sharing';
import type { Memory } from './memory/memory';
import { idOfSuite, traceOf } from './trace/trace';
import type { Traced } from './trace/watch';

/** What the engine needs of a check. */
export interface TrialContext extends HookedContext {
  lanes: Lanes;
  memory: Memory;
  /** Other tests than the workspace's: the files that differ, and the test files that stand for the suite. */
  overlay?: Overlay;
  only?: string[];
  /** No budget cuts its trials. */
  isAudit?: boolean;
  /** What its suites have done with no fault in them in this run, if they have run. */
  baseline(): Baseline | undefined;
  /** The coverage checks of the projects whose tests get credit for its lines. */
  creditors(): TrialContext[];
  /** `describe` says how far the check is, whenever someone wants to know. */
  showProgress(describe: () => Headway): void;
}

/** Runs a suite's tests, with no fault, in a copy that has the context's overlay and this one. */
export function runInCopy(
  context: TrialContext,
  suite: Suite,
  overlay: Overlay,
  options: StartOptions = {},
): Promise<Traced> {
  const { lanes, signal } = context;
  const today = context.baseline()?.traces?.[idOfSuite(suite)];
  return withRoom(lanes, { suite, signal, trace: today }, (isAlone) =>
    lanes.take(async (lane) => {
      try {
        const files = { ...context.overlay, ...overlay };
        const result = await lane.start(context, suite, files, { ...options, refusesShared: !isAlone });
        const trace = traceOf(context, suite, lane.site, result, lane.events(context));
        return { ...result, trace, tests: result.tests?.map((test) => withMaskedName(context, test)) };
      } finally {
        lane.events(context);
      }
    }),
  );
}

/**
 * Lends a copy to another tool. With `isGuarded`, its commands get their own home and temporary folders, and
 * Node may write nothing outside but what the tests did under coverage.
 */
export function inCopy<Context extends TrialContext, Result>(
  context: Context,
  { overlay = {}, isGuarded = false }: { overlay?: Overlay; isGuarded?: boolean },
  work: (inside: Context) => Promise<Result>,
): Promise<Result> {
  return context.lanes.take(async (lane) => {
    const inside = await lane.enter(context, overlay);
    const allowed = Object.values(context.baseline()?.traces ?? {}).flatMap((trace) => trace?.allowed ?? []);
    const finishEnv = isGuarded
      ? lane.guard(undefined, { hasMetFault: true, mayStartAny: true, allowed })
      : undefined;
    try {
      return await work({
        ...inside,
        run: (command, options) => inside.run(command, { ...options, finishEnv }),
      });
    } finally {
      lane.events(context);
    }
  });
}
