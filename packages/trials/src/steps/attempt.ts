import { CheckFailure, type TestResult } from '@codedecay/core';
import { hasFailed, placedTests, runnerOf } from '@codedecay/suites';
import { withMaskedName, type Tester } from '../context';
import type { Overlay } from '../copy/copy';
import type { HookEvent } from '../hook/events';
import type { Lane } from '../lanes/lane';

/** Some test files, or the whole suite. */
export type Selection = string[] | undefined;

/** What a run needs of its experiment. */
interface Experiment {
  tester: Tester;
  key: string;
  allowed: Set<string>;
  isAlone: boolean;
  hasSteps: boolean;
  controlLimitMs: number;
  warm(lane: Lane, files: Overlay): Promise<unknown>;
  overlayFor(lane: Lane, files: Overlay, options: AttemptOptions): Promise<Overlay | undefined>;
  eventsOf(lane: Lane): HookEvent[];
}

/** How one run of some tests went. */
export interface Attempt {
  tests: TestResult[];
  /** Where the runner names no failed test, the suite itself stands for one. */
  failing: TestResult[];
  isTimedOut: boolean;
  durationMs: number;
  events: HookEvent[];
  /** The suite's type check has refused the source. */
  isRefused?: boolean;
}

export interface AttemptOptions {
  isFaulty?: boolean;
  /** The switch to turn on, in a restart. */
  fault?: number;
  /** One failed test is enough. */
  bails?: boolean;
  skipsTypes?: boolean;
  skipsBuild?: boolean;
  /** The suite's own steps count as a part of the build, and so run once for these files. */
  isPrebuilt?: boolean;
  limitMs?: number;
}

type Ending = Pick<Attempt, 'tests' | 'isRefused'> | 'timed-out' | { broken: string };
type Request = AttemptOptions & { overlay: Overlay; selection: Selection; limitMs: number };

/** Runs tests on a copy with these files. A crash or a hang is a result, since a fault may cause either. */
export async function attempt(
  experiment: Experiment,
  lane: Lane,
  step: 'confirm' | 'restart',
  files: Overlay,
  selection: Selection,
  options: AttemptOptions = {},
): Promise<Attempt> {
  const { context, suite, only } = experiment.tester;
  if (step === 'confirm') await experiment.warm(lane, {});
  const overlay = await experiment.overlayFor(lane, files, options);
  const started = performance.now();
  const request = overlay && {
    limitMs: experiment.controlLimitMs,
    ...options,
    overlay,
    selection: selection ?? only,
  };
  const ending = request
    ? await (step === 'confirm' ? confirm : restart)(experiment, lane, request).catch((error: unknown) => {
        if (!(error instanceof CheckFailure) || context.signal?.aborted) throw error;
        if (error.mode === 'timeout') return 'timed-out' as const;
        if (error.mode !== 'no-evidence' && error.mode !== 'internal-error') throw error;
        return { broken: error.message };
      })
    : { broken: 'The build has failed.' };

  const { tests, isRefused }: Pick<Attempt, 'tests' | 'isRefused'> =
    ending === 'timed-out'
      ? { tests: [] }
      : 'broken' in ending
        ? { tests: [{ name: suite.name, status: 'broken', message: ending.broken }] }
        : ending;
  const events = experiment.eventsOf(lane);
  if (tests.some(({ message = '' }) => runnerOf(suite).refusal?.test(message)))
    events.push({ kind: 'refusal', value: '' });
  const masked = tests.map((test) => withMaskedName(context, test));
  return {
    ...{ tests: masked, failing: masked.filter(hasFailed), events, isRefused },
    ...{ isTimedOut: ending === 'timed-out', durationMs: performance.now() - started },
  };
}

async function confirm(experiment: Experiment, lane: Lane, request: Request): Promise<Ending> {
  const { overlay, selection, limitMs, isFaulty = false, bails, skipsTypes } = request;
  const runner = lane.isWarmFor(experiment.key) && lane.warmth?.runner;
  if (!runner) return { broken: 'The runner does not stay warm.' };
  try {
    lane.lay(overlay);
    if (isFaulty) lane.log.enter('faulty');
    if (!(await repeatSteps(experiment, lane, isFaulty)))
      return { broken: 'A step before the tests has failed.' };
    const paths = selection?.map((file) => lane.pathOf(file)) ?? runner.hello.files;
    const tests = await runner.run(paths, limitMs + runner.readyMs, { isFaulty, bails, skipsTypes });
    experiment.tester.context.signal?.throwIfAborted();
    if (tests === 'ended') return { broken: 'The runner has ended.' };
    return tests === 'timed-out' ? tests : { tests: placedTests(tests, lane.fileAt) };
  } finally {
    lane.copy.reset();
  }
}

/** A step may be native code, whose writes nobody sees. So all that the tests load counts as edited. */
async function repeatSteps(experiment: Experiment, lane: Lane, isFaulty: boolean): Promise<boolean> {
  const { context, suite, trace } = experiment.tester;
  if (!experiment.hasSteps) return true;
  for (const file of trace?.files ?? []) lane.warmth?.runner.changed.add(lane.pathOf(file));
  return lane.build(context, suite, isFaulty, experiment.controlLimitMs);
}

async function restart(experiment: Experiment, lane: Lane, request: Request): Promise<Ending> {
  const { context, suite } = experiment.tester;
  const { overlay, selection, limitMs, isFaulty, fault, bails } = request;
  const started = request.isPrebuilt ? { ...suite, before: [] } : suite;
  const { tests, failure, typeCheck } = await lane.start(context, started, overlay, {
    ...{ files: selection, args: context.check.suiteArgs, timeoutMs: limitMs, isUnlisted: true, bails },
    ...{ hasMetFault: isFaulty, fault, allowed: experiment.allowed, isConfined: true },
    refusesShared: !experiment.isAlone,
  });
  const whole: TestResult = {
    name: suite.name,
    status: failure ? 'failed' : 'passed',
    message: failure?.message,
  };
  return { tests: tests && !failure ? tests : [...(tests ?? []), whole], isRefused: typeCheck?.isRefused };
}
