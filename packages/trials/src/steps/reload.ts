import { setTimeout as delay } from 'node:timers/promises';
import { memoize, sum, unique } from '@codedecay/core';
import { withMaskedName } from '../context';
import { keyOfTest, type Fault } from '../faults/fault';
import { valuesOf } from '../hook/events';
import type { Lane } from '../lanes/lane';
import type { Job } from '../lanes/share';
import { talksToOthers } from '../trace/trace';
import type { Experiment } from './experiment';
import type { PlainText } from './plain-text';
import type { Reach } from './reach';
import { isFailure, Session, TestFile } from './session';
import { usersOfAll } from './survey';

/** With fewer faults than this in one test file, a second runner would only be in the way. */
const FAULTS_FOR_A_LANE = 6;
/** With fewer survivors than this, a run for each costs less than a worker for all. */
const SURVIVORS_FOR_A_WORKER = 3;
/** After this many test files, a fault is likelier to survive than to be killed by one that only loads it. */
const LIKELY_FILES = 2;

/** What the workers of the reloads have shown about a fault in a test file. */
export interface Reloaded {
  hasTried(fault: Fault): boolean;
  /** It has passed every test of the file, behind its switch or as plain text. */
  hasPassedAll(fault: Fault, testFile: string): boolean;
  hasPassedPlain(fault: Fault, testFile: string): boolean;
}

export interface ReloadWork {
  /** Those whose reach is wanted, and those of them that a reload may kill. */
  faults: Fault[];
  toTry: Fault[];
  /** Given where a worker may go on to confirm what no reload has killed. */
  plainTextOf?: (fault: Fault) => PlainText | undefined;
  /** A survivor also meets those tests of its files that do not run it. */
  onAllTests: boolean;
  /** Plain text loads the source once for all test files, where reloads would for each. */
  isPlainLoadedOnce: boolean;
}

/**
 * The quick step. A worker runs a test file with all switches off, which shows what it reaches, and then loads
 * it again for each living fault among those. A switch can show only a kill. The same worker then takes
 * the survivors as plain text, which spares each of them a fresh one.
 */
export class Reloads implements Reloaded {
  /** By name: the test files that a worker has been given. */
  private readonly files = new Map<string, TestFile>();
  private readonly all: string[];
  private unvisited: string[];
  private readonly inFlight = new Set<Fault>();
  /** In how many test files each has been tried. */
  private readonly tries = new Map<Fault, number>();
  /** Some tests take a port, or change something outside their copy. */
  private reachesOut = false;
  /** In the order in which a file meets them, which spares a runner that forks its earlier tests. */
  private readonly faultsOf = memoize((file: string) => {
    const faults = this.work.toTry.filter((fault) => this.reach.testsIn(file, fault));
    const placeOf = memoize((fault: Fault) => this.reach.firstTestIn(file, fault));
    return this.experiment.setting.isSpread ? faults : faults.sort((a, b) => placeOf(a) - placeOf(b));
  });

  constructor(
    private readonly experiment: Experiment,
    private readonly reach: Reach,
    private readonly work: ReloadWork,
  ) {
    const sources = work.faults.map(({ file }) => file);
    const users =
      usersOfAll(experiment, work.faults) ?? experiment.tester.tests.flatMap(({ file }) => file ?? []);
    this.unvisited = this.all = reach.likeliestFirst(unique(users), sources);
  }

  async run(): Promise<void> {
    const { experiment, reach } = this;
    await experiment.share(
      () => this.next(),
      () => this.demand(),
      reach.switched,
    );
    reach.isWhole = reach.surveyed.size === this.all.length;
    experiment.mayCollide &&= !reach.isWhole || this.reachesOut;

    // The next step takes these up again. It would not any other, such as one from memory.
    for (const fault of this.work.faults) {
      const outcome = experiment.outcomes.get(fault);
      if (
        outcome?.status === 'killed' &&
        outcome.killers.some((test) => experiment.suspects.has(keyOfTest(test)))
      )
        experiment.outcomes.delete(fault);
    }
  }

  readonly hasPassedPlain = (fault: Fault, file: string) =>
    Boolean(this.files.get(file)?.passedPlain.has(fault));
  readonly hasPassedAll = (fault: Fault, file: string) =>
    this.hasPassedPlain(fault, file) || Boolean(this.files.get(file)?.passedAll.has(fault));

  /** Whether a fault of `toTry` has had its reloads, so that a later run need not repeat them. */
  hasTried(fault: Fault): boolean {
    return this.reach.seenFor(fault).length > 0 && this.isThrough(fault);
  }

  /** Whether every test file that reaches a fault has been reloaded with it. */
  private isThrough(fault: Fault): boolean {
    const { experiment, reach } = this;
    const isDone = (file: string) =>
      experiment.fallen.has(file) ||
      (reach.surveyed.has(file) && (!reach.testsIn(file, fault) || this.files.get(file)?.tried.has(fault)));
    return !this.inFlight.has(fault) && (experiment.usersOf(fault.file) ?? this.all).every(isDone);
  }

  private next(): Job | undefined {
    const { experiment } = this;
    if (!experiment.can('reload') || experiment.setting.budget.isOver) return undefined;
    const living = unique(
      this.work.faults.filter((fault) => !experiment.outcomes.has(fault)).map(({ file }) => file),
    );
    const isWanted = (testFile: string) =>
      living.some((file) => experiment.usersOf(file)?.includes(testFile) ?? true);
    this.unvisited = this.unvisited.filter(isWanted);
    const file = this.unvisited.shift();
    const state = file ? new TestFile(file) : this.neediest();
    if (!state) return undefined;
    state.workers++;
    this.files.set(state.file, state);
    return (lane, mustLeave) => this.visit(lane, state, mustLeave).finally(() => state.workers--);
  }

  /** Switches go first. Their survivors may then share a worker with those that wait already. */
  private neediest(): TestFile | undefined {
    const short = [...this.files.values()].filter((state) => this.workersFor(state) > state.workers);
    return short.find((state) => this.pendingIn(state).length > 0) ?? short[0];
  }

  private demand(): number {
    // What a file reaches is not known before its first run has ended.
    const guess = Math.max(1, Math.ceil(this.work.toTry.length / FAULTS_FOR_A_LANE));
    const demandOf = (state: TestFile) =>
      state.openMs > 0 ? Math.max(state.workers, this.workersFor(state)) : state.workers * guess;
    return this.unvisited.length + sum([...this.files.values()], demandOf);
  }

  /** Each worker must have more to do than it costs to open. */
  private workersFor(state: TestFile): number {
    const [pending, survivors] = [this.pendingIn(state).length, this.survivorsIn(state).length];
    if (pending === 0 && survivors < SURVIVORS_FOR_A_WORKER) return 0;
    const faultMs = (state.firstMs + state.triedMs) / (state.tried.size + state.triedPlain.size + 1);
    const leftMs = (pending + survivors) * faultMs;
    return Math.min(pending + survivors, 1 + Math.floor(leftMs / (1.5 * state.openMs)));
  }

  private pendingIn({ file, tried, openMs }: TestFile): Fault[] {
    const { outcomes, fallen, hung } = this.experiment;
    if (openMs === 0 || fallen.has(file)) return [];
    const isLeftToPlainText = (fault: Fault) =>
      this.work.isPlainLoadedOnce &&
      (this.tries.get(fault) ?? 0) >= LIKELY_FILES &&
      this.reach.isOnlyAtLoad(file, fault);
    return this.faultsOf(file).filter(
      (fault) => !tried.has(fault) && !outcomes.has(fault) && !hung.has(fault) && !isLeftToPlainText(fault),
    );
  }

  /** Those that its worker may take as plain text. */
  private survivorsIn({ file, passedFresh, triedPlain }: TestFile): Fault[] {
    const { outcomes, fallen, hung } = this.experiment;
    if (!this.work.plainTextOf || fallen.has(file)) return [];
    return [...passedFresh].filter(
      (fault) => !triedPlain.has(fault) && !outcomes.has(fault) && !hung.has(fault) && this.isThrough(fault),
    );
  }

  private async visit(lane: Lane, state: TestFile, mustLeave: () => boolean): Promise<void> {
    const { experiment, reach } = this;
    const { file } = state;
    const { worker, events, openMs } = await experiment.open(lane, file, reach.switched);
    if (!worker) return experiment.fall(file, 'the file cannot be reloaded');

    try {
      // A worker that nobody closes would block a runner that outlives this check.
      experiment.tester.context.signal?.throwIfAborted();
      const { tests, durationMs } = worker.first;
      if (isFailure(worker.first)) return experiment.fall(file, 'the tests fail with switches in the source');
      if (!reach.hasLoaded(file, events))
        return experiment.fall(file, 'the warm runner did not load the switches');
      if (!reach.surveyed.has(file)) {
        const named = tests.map((test) => withMaskedName(experiment.tester.context, { ...test, file }));
        experiment.history.notePassed(named);
        reach.note(events, () => file);
        reach.surveyed.set(
          file,
          named.map(({ name }) => name),
        );
        state.hearsOthers = talksToOthers(events);
        [state.openMs, state.firstMs] = [openMs, durationMs];
      }
      const tryAll = () =>
        this.tryAll(new Session(experiment, reach, lane, worker, state, events), mustLeave);
      // With no trace, only now is it known that the file must run alone.
      const isShared = !experiment.tester.trace && valuesOf(events, 'port').length > 0;
      this.reachesOut ||= isShared || valuesOf(events, 'allow').length > 0;
      await (isShared ? experiment.setting.lanes.alone(experiment.tester.context.signal, tryAll) : tryAll());
    } finally {
      await worker.close();
      lane.copy.reset();
      experiment.eventsOf(lane);
    }
  }

  private async tryAll(session: Session, mustLeave: () => boolean): Promise<void> {
    const [{ state }, opened] = [session, performance.now()];
    let isFit = await session.explainControl();
    const mayGoOn = () =>
      isFit &&
      !this.experiment.setting.budget.isOver &&
      !(performance.now() - opened > state.openMs && mustLeave());
    async function timed(work: Promise<boolean>): Promise<void> {
      const started = performance.now();
      isFit = await work;
      state.triedMs += performance.now() - started;
    }

    for (let pending; (pending = this.pendingIn(state)).length > 0 && mayGoOn();) {
      const fault = pending.find((one) => !this.inFlight.has(one));
      // Another file may yet kill what is left.
      if (!fault) await delay(5);
      else {
        state.tried.add(fault);
        this.tries.set(fault, (this.tries.get(fault) ?? 0) + 1);
        this.inFlight.add(fault);
        const trying = session.trySwitch(fault, this.work.onAllTests);
        await timed(trying).finally(() => this.inFlight.delete(fault));
      }
    }
    // Plain text takes the switches out, so it comes last.
    for (let fault; (fault = this.survivorsIn(state)[0]) && mayGoOn();) {
      state.triedPlain.add(fault);
      const text = this.work.plainTextOf?.(fault);
      if (text) await timed(session.tryPlain(text));
    }
  }
}
