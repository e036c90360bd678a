import { groupBy, sum, unique } from '@codedecay/core';
import type { Pass, ReloadRequest } from '@codedecay/suites';
import { withMaskedName } from '../context';
import { keyOfTest, type Fault } from '../faults/fault';
import { valuesOf, type HookEvent } from '../hook/events';
import type { Lane } from '../lanes/lane';
import type { Silence, Worker } from '../lanes/warm-runner';
import { talksToOthers } from '../trace/trace';
import type { Experiment } from './experiment';
import { hasHeard, type PlainText } from './plain-text';
import { OUTSIDE_TESTS, type Reach } from './reach';

/** Reloads leak, so a worker is replaced once it has grown by this much. */
const MOST_GROWTH_BYTES = 200_000_000;
/** A loop may run this much longer than the whole test file did. */
const LOOP_MS = 2000;
/** At first, a test may wait this much longer, and then this much more while its worker is watched. */
const [WAIT_MS, WATCH_MS] = [250, 800];
/** The watchdog waits this much longer than a loop may take, so that a test's own time limit comes first. */
const GRACE_MS = 2000;

/** What the workers of one test file have found out. */
export class TestFile {
  readonly tried = new Set<Fault>();
  /** These have passed behind their switches, in a worker with nothing left over that could hide them. */
  readonly passedFresh = new Set<Fault>();
  /** Those of them that have also passed the tests that do not run them, which their state could fail. */
  readonly passedAll = new Set<Fault>();
  /** Those of the first that a worker has taken as plain text, and those that have passed so too. */
  readonly triedPlain = new Set<Fault>();
  readonly passedPlain = new Set<Fault>();
  /** How many workers have it open. */
  workers = 0;
  /** A test needs an earlier one, so none can be left out. */
  needsAll = false;
  /** A control that has failed after a fault. The fault may have left something behind, or the tests themselves. */
  failedControl?: { fault: Fault; request: ReloadRequest };
  /** Its tests talk to a server that they did not start, which may answer at any time. */
  hearsOthers = false;
  /** It doubles whenever it has proved too short. */
  waitMs = WAIT_MS;
  /** How long the slowest reload has taken that passed with no fault in it. */
  controlMs?: number;
  /** How long its first worker has taken to open it, and the tests within that. Until then, both are 0. */
  openMs = 0;
  firstMs = 0;
  /** What the faults so far have taken together. */
  triedMs = 0;

  constructor(readonly file: string) {}
}

type Reload = Pass & { failedAt?: number; reachedBy: number[]; isRefused: boolean; events: HookEvent[] };

/** One worker with its test file. Each try tells whether the worker can go on. */
export class Session {
  private readonly first: Pass;
  /** By a switch's number. A runner that shuffles gives the tests other places in each worker. */
  private readonly firstHits: Map<unknown, HookEvent[]>;

  constructor(
    private readonly experiment: Experiment,
    private readonly reach: Reach,
    private readonly lane: Lane,
    private readonly worker: Worker,
    readonly state: TestFile,
    firstEvents: HookEvent[],
  ) {
    this.first = worker.first;
    this.firstHits = groupBy(firstEvents.filter(isHit), ({ value }) => value);
  }

  /** Repeats a failed control, before any fault has run in this worker. Where it passes, that fault alone is to blame. */
  async explainControl(): Promise<boolean> {
    const { state } = this;
    const { fault, request } = state.failedControl ?? {};
    state.failedControl = undefined;
    if (!fault || !request) return true;
    const control = await this.reload(undefined, request);
    if (typeof control !== 'string' && !isFailure(control)) return true;
    if (request.only) state.tried.delete(fault);
    else if (state.controlMs === undefined)
      this.experiment.fall(state.file, 'the tests fail when their file is loaded again');
    state.needsAll = true;
    return false;
  }

  /** With `onAllTests`, a fault that passes the tests which run it goes on to the rest of the file. */
  async trySwitch(fault: Fault, onAllTests: boolean): Promise<boolean> {
    const { experiment, state, first } = this;
    const reaching = this.testsOf(fault);
    if (state.needsAll || reaching.includes(OUTSIDE_TESTS)) return this.tryOn(fault, undefined);
    const expected = reaching.filter((at) =>
      fault.isExpectedOf?.({ name: first.tests[at]?.name ?? '', file: state.file }),
    );
    const isFit = expected.length === 0 || (await this.tryOn(fault, expected, { isPart: true }));
    if (!isFit || experiment.outcomes.has(fault)) return isFit;
    if (!(await this.tryOn(fault, reaching))) return false;
    const needsRest = onAllTests && state.passedFresh.has(fault) && !state.passedAll.has(fault);
    return !needsRest || this.tryOn(fault, undefined);
  }

  /** Most of a confirmation's cost is its fresh worker. What does not pass here still gets one. */
  async tryPlain({ fault, files, probe }: PlainText): Promise<boolean> {
    const { experiment, lane, state, first } = this;
    lane.lay({ ...experiment.setting.overlay, ...files });
    const pass = await this.worker.reload(
      { isFaulty: true },
      experiment.limitBeside(first.durationMs) + (lane.warmth?.runner.readyMs ?? 0),
    );
    const events = experiment.undoPass(lane);
    if (typeof pass === 'string') return false;
    // A file that does not compile has run nothing. Any other failure may have left something behind.
    if (!hasHeard({ events }, probe)) return true;
    if (statusesOf(pass) !== statusesOf(first) || pass.renews === 'modules') return false;
    experiment.compareWithTrace(fault, lane, [state.file], events);
    state.passedPlain.add(fault);
    return isSmall(pass, first);
  }

  /** A kill is a failure, a control that passes, and the same failure again. */
  private async tryOn(fault: Fault, only: number[] | undefined, { isPart = false } = {}): Promise<boolean> {
    const { experiment, state, first } = this;
    // A loop or a wait that outlasts these short limits is only a suspect. The repeat decides.
    const testLimitMs = Math.ceil(2 * this.reach.slowestIn(state.file) + state.waitMs);
    const usualMs = Math.max(
      this.timeOf(only) ?? 0,
      state.controlMs ?? this.timeOf(only) ?? first.durationMs,
    );
    const from = Math.max(0, Math.min(...this.testsOf(fault)));
    const failure = await this.reload(fault, { from, only, testLimitMs, limitMs: 2 * usualMs + 100 });
    if (failure === 'timed-out') experiment.hung.set(fault, state.file);
    if (typeof failure === 'string') return false;
    if (!isFailure(failure)) {
      // What a package has kept from an earlier pass could hide the fault. Its code would then be reached less.
      const isAsFirst =
        only && failure.renews === 'globals' && only.every((test) => failure.reachedBy.includes(test));
      if (!isPart && (failure.renews === 'all' || isAsFirst)) state.passedFresh.add(fault);
      const isOfAll = !only || only.length === first.tests.length;
      if (isOfAll && state.passedFresh.has(fault)) state.passedAll.add(fault);
      return isSmall(failure, first);
    }

    const last = failure.failedAt;
    const control = await this.reload(undefined, { from, only, last });
    if (typeof control === 'string' || isFailure(control)) {
      state.failedControl = { fault, request: { from, only, last } };
      return false;
    }
    state.controlMs = Math.max(control.durationMs, 0.9 * (state.controlMs ?? 0));
    const name = last === undefined ? state.file : control.tests[last]?.name;
    const isKnown = last === undefined || control.tests[last]?.status === 'passed';
    // A module that was not loaded again holds what it has made without the fault.
    const isStale =
      control.renews === 'modules' &&
      experiment.tester.trace &&
      !this.reach.isLoadedIn(control.events, fault.file);
    if (!isKnown || isStale || failure.reachedBy.length === 0 || failure.isRefused)
      return isSmall(control, first);

    // The earlier tests run too this time, as they do in the suite's own command.
    const chosen = isPart ? only : undefined;
    const chosenMs = this.timeOf(chosen, last);
    const limitMs =
      (chosenMs === undefined ? first.durationMs : 2 * Math.max(chosenMs, control.durationMs)) + LOOP_MS;
    const request = { from, only: chosen, last, limitMs };
    const isSlow = failure.isEndless || failure.durationMs >= control.durationMs + 2 * testLimitMs;
    const repeat = await (isSlow
      ? this.repeatBare(fault, request)
      : this.repeat(fault, request, failure.isCut ? testLimitMs : undefined));
    if (repeat === 'timed-out') experiment.hung.set(fault, state.file);
    if (typeof repeat === 'string') return false;
    // It has met all switches, which a build keeps. So plain text decides.
    if (repeat.isEndless && (!isSlow || experiment.hasBuild)) {
      experiment.hung.set(fault, state.file);
      return isSmall(repeat, first);
    }
    const killer = withMaskedName(experiment.tester.context, { name: name ?? '', file: state.file });
    if (!isFailure(repeat)) {
      if (failure.isCut) state.waitMs = Math.min(2 * state.waitMs, first.durationMs + LOOP_MS);
      else if (!failure.isEndless && !only) experiment.suspects.add(keyOfTest(killer));
    }
    if (
      repeat.reachedBy.length > 0 &&
      !repeat.isRefused &&
      isFailure(repeat) &&
      repeat.failedAt === last &&
      experiment.history.isSteady(killer)
    )
      experiment.settle(
        fault,
        repeat.isEndless
          ? { status: 'timeout', step: 'reload' }
          : { status: 'killed', killers: [killer], step: 'reload' },
      );
    return isSmall(repeat, first);
  }

  /** Switches can make a loop twenty times slower, so a failure that has taken long repeats without the others. */
  private async repeatBare(fault: Fault, request: ReloadRequest): Promise<Reload | Silence> {
    const { experiment, reach, lane, state } = this;
    lane.lay({ ...experiment.setting.overlay, ...reach.bareFor(state.file, fault) });
    const pass = await this.reload(fault, { ...request, isRewritten: true });
    lane.lay({ ...experiment.setting.overlay, ...reach.switched });
    return pass;
  }

  /** Nobody sits out the full limit of a test that was cut short, if nothing can wake it. */
  private async repeat(fault: Fault, request: ReloadRequest, cutAtMs?: number): Promise<Reload | Silence> {
    if (cutAtMs && !this.state.hearsOthers) {
      const pass = await this.reload(fault, {
        ...request,
        testLimitMs: cutAtMs + WATCH_MS,
        watchesWaits: true,
      });
      if (typeof pass === 'string' || !pass.isCut || (pass.isStuck && !talksToOthers(pass.events)))
        return pass;
    }
    return this.reload(fault, request);
  }

  /** Where this worker has not met a fault that another has, any test may run it. */
  private testsOf(fault: Fault): number[] {
    const hits = this.firstHits.get(this.reach.numbers.get(fault));
    return hits ? placesOf(hits) : [OUTSIDE_TESTS];
  }

  /** How long some tests have taken in the first pass, where the runner times each. Alone, they may need more set-up. */
  private timeOf(only: number[] | undefined, last = Infinity): number | undefined {
    const { tests } = this.first;
    const chosen = tests.filter((_, at) => at <= last && (only?.includes(at) ?? true));
    return tests[0]?.spentMs === undefined ? undefined : sum(chosen, ({ spentMs = 0 }) => spentMs);
  }

  private async reload(fault: Fault | undefined, request: ReloadRequest): Promise<Reload | Silence> {
    const { experiment, lane, state, first } = this;
    const number = fault && this.reach.numbers.get(fault);
    const pass = await this.worker.reload(
      { ...request, fault: number },
      experiment.limitBeside(1.5 * first.durationMs) + GRACE_MS + (request.isRewritten ? state.openMs : 0),
    );
    const events = experiment.undoPass(lane);
    if (typeof pass === 'string') return pass;
    if (fault) experiment.compareWithTrace(fault, lane, [state.file], events);
    const failedAt = pass.tests.findIndex(({ status }) => status === 'failed');
    return {
      ...pass,
      events,
      failedAt: failedAt < 0 ? undefined : failedAt,
      reachedBy: placesOf(events.filter((event) => isHit(event) && event.value === number)),
      isRefused: valuesOf(events, 'refusal').length > 0,
    };
  }
}

function isHit({ kind }: HookEvent): boolean {
  return kind === 'reach';
}

function placesOf(hits: HookEvent[]): number[] {
  return unique(hits.map(({ test = OUTSIDE_TESTS }) => test));
}

function statusesOf({ tests, isBroken }: Pass): string {
  return String([isBroken, ...tests.map(({ status }) => status)]);
}

export function isFailure({ tests, isBroken, isEndless }: Pass): boolean {
  return isBroken || isEndless || tests.some(({ status }) => status === 'failed');
}

export function isSmall({ heapBytes }: Pass, first: Pass): boolean {
  return heapBytes < first.heapBytes + MOST_GROWTH_BYTES;
}
