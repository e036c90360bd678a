import { setTimeout as delay } from 'node:timers/promises';
import { memoize, sum } from '@codedecay/core';
import type { Pass, ReloadRequest } from '@codedecay/suites';
import { withMaskedName } from '../context';
import { keyOfTest, type Fault } from '../faults/fault';
import { valuesOf, type HookEvent } from '../hook/events';
import type { Lane } from '../lanes/lane';
import type { Job } from '../lanes/share';
import type { Silence, Worker } from '../lanes/warm-runner';
import type { Experiment } from './experiment';
import { OUTSIDE_TESTS, type Reach } from './reach';
import { usersOfAll } from './survey';

/** Reloads leak, so a worker is replaced once it has grown by this much. */
const MOST_GROWTH_BYTES = 200_000_000;
/** With fewer faults than this in one test file, a second runner would only be in the way. */
const FAULTS_FOR_A_LANE = 6;
/** A loop may run this much longer than the whole test file did. */
const LOOP_MS = 2000;
/** At first, a test may wait this much longer. */
const WAIT_MS = 500;
/** The watchdog waits this much longer than a loop may take, so that a test's own time limit comes first. */
const GRACE_MS = 2000;

interface TestFile {
  file: string;
  tried: Set<Fault>;
  /** How many workers have it open. */
  workers: number;
  /** A test needs an earlier one, so none can be left out. */
  needsAll?: boolean;
  /** How long the slowest reload has taken that passed with no fault in it. */
  controlMs?: number;
  openMs: number;
  /** What the faults so far have taken together. The first pass stands for one. */
  triedMs: number;
}

/** One worker with its test file. */
interface Session extends Worker {
  lane: Lane;
  state: TestFile;
}

type Reloaded = Pass & { failedAt?: number; reachedBy: number[]; isRefused: boolean; events: HookEvent[] };

/**
 * The quick step. A worker runs a test file with all switches off, which shows what it reaches, and then loads
 * it again for each living fault among those. It concludes only kills.
 */
export class Reloads {
  /** The watchdog has ended a runner on these faults, in these test files. */
  readonly hung = new Map<Fault, string>();
  /** By test file: the faults that have passed it in a worker with nothing left over that could hide them. */
  readonly passedFresh = memoize<string, Set<Fault>>(() => new Set());
  private unvisited: string[] | undefined;
  private readonly opened: TestFile[] = [];
  private readonly visited = new Set<TestFile>();
  private readonly inFlight = new Set<Fault>();
  private readonly faultsOf = memoize((file: string) =>
    this.toTry.filter((fault) => this.reach.testsIn(file, fault)),
  );

  constructor(
    private readonly experiment: Experiment,
    private readonly reach: Reach,
    /** Those whose reach is wanted, and those of them that a reload may kill. */
    private readonly faults: Fault[],
    private readonly toTry: Fault[],
  ) {}

  async run(): Promise<void> {
    const { experiment, reach, faults } = this;
    const sources = faults.map(({ file }) => file);
    const users = usersOfAll(experiment, faults) ?? experiment.tester.tests.flatMap(({ file }) => file ?? []);
    this.unvisited = reach.likeliestFirst([...new Set(users)], sources);
    const { length } = this.unvisited;
    await experiment.share(
      () => this.next(),
      () => this.demand(),
      reach.switched,
    );
    reach.isWhole = reach.surveyed.size === length;

    for (const [fault, outcome] of experiment.outcomes)
      if (
        outcome.status === 'killed' &&
        outcome.killers.some((test) => experiment.suspects.has(keyOfTest(test)))
      )
        experiment.outcomes.delete(fault);
  }

  /** Whether every test file that reaches a fault has been reloaded with it. */
  isThrough(fault: Fault): boolean {
    return (
      this.unvisited?.length === 0 && this.opened.every((state) => !this.pendingIn(state).includes(fault))
    );
  }

  private next(): Job | undefined {
    const { experiment } = this;
    if (!experiment.canWarm || experiment.setting.budget.isOver) return undefined;
    const living = new Set(
      this.faults.filter((fault) => !experiment.outcomes.has(fault)).map(({ file }) => file),
    );
    const isWanted = (testFile: string) =>
      [...living].some((file) => experiment.usersOf(file)?.includes(testFile) ?? true);
    this.unvisited = this.unvisited?.filter(isWanted);
    const file = this.unvisited?.shift();
    const state = file
      ? { file, tried: new Set<Fault>(), workers: 0, openMs: 0, triedMs: 0 }
      : this.opened.find((one) => this.workersFor(one) > one.workers);
    if (!state) return undefined;
    state.workers++;
    this.visited.add(state);
    return (lane, mustLeave) => this.visit(lane, state, mustLeave).finally(() => state.workers--);
  }

  private demand(): number {
    // What a file reaches is not known before its first run has ended.
    const guess = Math.ceil(this.toTry.length / FAULTS_FOR_A_LANE);
    const demandOf = (state: TestFile) =>
      state.openMs > 0 ? Math.max(state.workers, this.workersFor(state)) : state.workers * Math.max(1, guess);
    return (this.unvisited?.length ?? 0) + sum([...this.visited], demandOf);
  }

  /** Each worker must have more to do than it costs to open. */
  private workersFor(state: TestFile): number {
    const { length } = this.pendingIn(state);
    const leftMs = (length * state.triedMs) / (state.tried.size + 1);
    return Math.min(length, 1 + Math.floor(leftMs / (1.5 * state.openMs)));
  }

  private pendingIn({ file, tried }: TestFile): Fault[] {
    const { outcomes, fallen } = this.experiment;
    if (fallen.has(file)) return [];
    return this.faultsOf(file).filter(
      (fault) => !tried.has(fault) && !outcomes.has(fault) && !this.hung.has(fault),
    );
  }

  private async visit(lane: Lane, state: TestFile, mustLeave: () => boolean): Promise<void> {
    const { experiment, reach } = this;
    const { file } = state;
    const warmth = await experiment.warm(lane, reach.switched);
    const started = performance.now();
    const worker = await warmth?.runner.open(lane.pathOf(file), true, experiment.controlLimitMs);
    const events = experiment.undoPass(lane);
    if (typeof worker !== 'object' || Array.isArray(worker))
      return this.fall(file, 'the file cannot be reloaded');

    try {
      // A worker that nobody closes would block a runner that outlives this check.
      experiment.tester.context.signal?.throwIfAborted();
      const { tests, isBroken, durationMs } = worker.first;
      if (isBroken || tests.some(({ status }) => status === 'failed'))
        return this.fall(file, 'the tests fail with switches in the source');
      if (!reach.hasLoaded(file, events)) return this.fall(file, 'the warm runner did not load the switches');
      if (!reach.surveyed.has(file)) {
        const named = tests.map((test) => withMaskedName(experiment.tester.context, { ...test, file }));
        experiment.history.notePassed(named);
        reach.note(events, () => file);
        reach.surveyed.set(
          file,
          named.map(({ name }) => name),
        );
        this.opened.push(Object.assign(state, { openMs: performance.now() - started, triedMs: durationMs }));
      }
      const tryAll = () => this.tryAll({ ...worker, lane, state }, mustLeave);
      // With no trace, only now is it known that the file must run alone.
      const isShared = !experiment.tester.trace && valuesOf(events, 'port').length > 0;
      await (isShared ? experiment.setting.lanes.alone(experiment.tester.context.signal, tryAll) : tryAll());
    } finally {
      await worker.close();
      lane.copy.reset();
      experiment.eventsOf(lane);
    }
  }

  private async tryAll(session: Session, mustLeave: () => boolean): Promise<void> {
    const [{ state }, opened] = [session, performance.now()];
    for (let isFit = true; isFit && !this.experiment.setting.budget.isOver;) {
      const pending = this.pendingIn(state);
      const fault = pending.find((one) => !this.inFlight.has(one));
      if (pending.length === 0 || (performance.now() - opened > state.openMs && mustLeave())) return;
      // Another file may yet kill what is left.
      if (!fault) await delay(5);
      else {
        const started = performance.now();
        state.tried.add(fault);
        this.inFlight.add(fault);
        isFit = await this.tryOne(session, fault).finally(() => this.inFlight.delete(fault));
        state.triedMs += performance.now() - started;
      }
    }
  }

  /** Tells whether the worker can go on. */
  private async tryOne(session: Session, fault: Fault): Promise<boolean> {
    const { state, first } = session;
    const reaching = [...(this.reach.testsIn(state.file, fault) ?? [])];
    if (state.needsAll || reaching.includes(OUTSIDE_TESTS)) return this.tryOn(session, fault, undefined);
    const expected = reaching.filter((at) =>
      fault.isExpectedOf?.({ name: first.tests[at]?.name ?? '', file: state.file }),
    );
    const isFit = expected.length === 0 || (await this.tryOn(session, fault, expected, { isPart: true }));
    return isFit && (this.experiment.outcomes.has(fault) || this.tryOn(session, fault, reaching));
  }

  /** A kill is a failure, a control that passes, and the same failure again. */
  private async tryOn(
    session: Session,
    fault: Fault,
    only: number[] | undefined,
    { isPart = false } = {},
  ): Promise<boolean> {
    const { experiment } = this;
    const { state, first } = session;
    // A loop or a wait that outlasts these short limits is only a suspect. The repeat gives it the full ones.
    const testLimitMs = Math.ceil(2 * first.durationMs + WAIT_MS);
    const failure = await this.reload(session, fault, {
      only,
      testLimitMs,
      limitMs: 2 * (state.controlMs ?? first.durationMs) + 100,
    });
    if (failure === 'timed-out') this.hung.set(fault, state.file);
    if (typeof failure === 'string') return false;
    if (!hasFailed(failure)) {
      // What a package has kept from an earlier pass could hide the fault. Its code would then be reached less.
      const isAsFirst =
        only && failure.renews === 'globals' && only.every((test) => failure.reachedBy.includes(test));
      if (!isPart && (failure.renews === 'all' || isAsFirst)) this.passedFresh(state.file).add(fault);
      return isSmall(failure, first);
    }

    const last = failure.failedAt;
    const control = await this.reload(session, undefined, { only, last });
    if (typeof control === 'string' || hasFailed(control)) {
      if (only) state.tried.delete(fault);
      else if (state.controlMs === undefined)
        this.fall(state.file, 'the tests fail when their file is loaded again');
      state.needsAll = true;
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
    const repeat = await this.reload(session, fault, {
      only: isPart ? only : undefined,
      last,
      limitMs: first.durationMs + LOOP_MS,
    });
    if (repeat === 'timed-out') this.hung.set(fault, state.file);
    if (typeof repeat === 'string') return false;
    const killer = withMaskedName(experiment.tester.context, { name: name ?? '', file: state.file });
    const wasCut = failure.isEndless || failure.durationMs >= testLimitMs;
    if (!hasFailed(repeat) && !wasCut && !only) experiment.suspects.add(keyOfTest(killer));
    if (
      repeat.reachedBy.length > 0 &&
      !repeat.isRefused &&
      hasFailed(repeat) &&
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

  private async reload(
    session: Session,
    fault: Fault | undefined,
    request: ReloadRequest,
  ): Promise<Reloaded | Silence> {
    const { experiment } = this;
    const { lane, state, first } = session;
    const number = fault && this.reach.numbers.get(fault);
    const pass = await session.reload(
      { ...request, fault: number },
      experiment.limitBeside(1.5 * first.durationMs) + GRACE_MS,
    );
    const events = experiment.undoPass(lane);
    if (typeof pass === 'string') return pass;
    if (fault) experiment.compareWithTrace(fault, lane, [state.file], events);
    const failedAt = pass.tests.findIndex(({ status }) => status === 'failed');
    return {
      ...pass,
      events,
      failedAt: failedAt < 0 ? undefined : failedAt,
      reachedBy: events
        .filter(({ kind, value }) => kind === 'reach' && value === number)
        .map(({ test = OUTSIDE_TESTS }) => test),
      isRefused: valuesOf(events, 'refusal').length > 0,
    };
  }

  private fall(file: string, reason: string): void {
    if (this.experiment.canWarm) this.experiment.fallen.set(file, reason);
  }
}

function hasFailed({ failedAt, isBroken, isEndless }: Reloaded): boolean {
  return failedAt !== undefined || isBroken || isEndless;
}

export function isSmall({ heapBytes }: Pass, first: Pass): boolean {
  return heapBytes < first.heapBytes + MOST_GROWTH_BYTES;
}
