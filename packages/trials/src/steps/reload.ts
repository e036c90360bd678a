import { availableParallelism } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { groupBy, memoize, sum, unique } from '@codedecay/core';
import { runnerOf } from '@codedecay/suites';
import { keyOfTest, type Fault } from '../faults/fault';
import type { HookEvent } from '../hook/events';
import type { Lane } from '../lanes/lane';
import type { Job } from '../lanes/share';
import { talksToOthers } from '../trace/trace';
import type { Experiment } from './experiment';
import type { PlainText } from './plain-text';
import { Passes } from './passes';
import { OUTSIDE_TESTS, type Reach } from './reach';
import { Session } from './session';
import { usersOfAll } from './survey';
import { TestProcess } from './test-process';

/** With fewer faults than this in one process, a second runner would only be in the way. */
const FAULTS_FOR_A_LANE = 6;
/** With fewer survivors than this, a run for each costs less than a worker for all. */
const SURVIVORS_FOR_A_WORKER = 3;
/** Of a whole suite's time, a fault takes about this much. Most are killed early. */
const USUAL_SHARE = 0.2;

/** What the workers of the reloads have shown about a fault in a test file. */
export interface Reloaded {
  hasTried(fault: Fault): boolean;
  /** It has passed every test of the file's process, behind its switch or as plain text. */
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
}

/**
 * The quick step. A worker runs the test files of one process with all switches off, which shows what they reach,
 * and then loads them again for each living fault among those. A switch can show only a kill. The same worker then takes
 * the survivors as plain text, which spares each of them a fresh one.
 */
export class Reloads implements Reloaded {
  /** Those that a worker has been given, and the same by each of their files. */
  private readonly visited = new Set<TestProcess>();
  private readonly byFile = new Map<string, TestProcess>();
  private readonly all: string[];
  private unvisited: TestProcess[];
  private readonly inFlight = new Set<Fault>();
  /** In the order in which the tests meet them, which spares a runner that forks its earlier tests. */
  private readonly faultsOf = memoize(({ files }: TestProcess) => {
    const placeOf = memoize((fault: Fault) =>
      Math.min(...files.map((file) => Math.min(...(this.reach.testsIn(file, fault) ?? [])))),
    );
    const faults = this.work.toTry.filter((fault) => placeOf(fault) < Infinity);
    return this.experiment.setting.isSpread ? faults : faults.sort((a, b) => placeOf(a) - placeOf(b));
  });

  constructor(
    private readonly experiment: Experiment,
    private readonly reach: Reach,
    private readonly work: ReloadWork,
  ) {
    const { suite, tests, only } = experiment.tester;
    const sources = work.faults.map(({ file }) => file);
    const users = usersOfAll(experiment, work.faults) ?? tests.flatMap(({ file }) => file ?? []);
    this.all = reach.likeliestFirst(unique(users), sources);
    const { isolatesFiles, processOf } = runnerOf(suite);
    this.unvisited = [
      ...groupBy(this.all, (file) => (isolatesFiles ? file : processOf?.(file))).values(),
    ].map(
      // The whole suite may also hold files with no tests, such as one with hooks for all.
      (files) => new TestProcess(files, isolatesFiles || processOf ? files : only, !isolatesFiles),
    );
  }

  async run(): Promise<void> {
    const { experiment, reach } = this;
    await experiment.share(
      () => this.next(),
      () => this.demand(),
      reach.switched,
    );
    reach.isWhole = reach.surveyed.size === this.all.length;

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
    Boolean(this.byFile.get(file)?.passedPlain.has(fault));
  readonly hasPassedAll = (fault: Fault, file: string) =>
    this.hasPassedPlain(fault, file) || Boolean(this.byFile.get(file)?.passedAll.has(fault));

  /** The same, with nothing left over in its worker that could hide it. */
  hasPassedFresh(fault: Fault, file: string): boolean {
    return this.hasPassedAll(fault, file) && Boolean(this.byFile.get(file)?.passedFresh.has(fault));
  }

  /** Whether a fault of `toTry` has had its reloads, so that a later run need not repeat them. */
  hasTried(fault: Fault): boolean {
    return this.reach.seenFor(fault).length > 0 && this.isThrough(fault);
  }

  /** Whether every test file that reaches a fault has been reloaded with it. */
  private isThrough(fault: Fault): boolean {
    const { experiment, reach } = this;
    const isDone = (file: string) =>
      experiment.fallen.has(file) ||
      (reach.surveyed.has(file) && (!reach.testsIn(file, fault) || this.byFile.get(file)?.tried.has(fault)));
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
    this.unvisited = this.unvisited.filter(({ files }) => files.some(isWanted));
    const state = this.unvisited.shift() ?? this.neediest();
    if (!state) return undefined;
    state.workers++;
    this.visited.add(state);
    for (const file of state.files) this.byFile.set(file, state);
    return (lane, mustLeave) => this.visit(lane, state, mustLeave).finally(() => state.workers--);
  }

  /** Switches go first. Their survivors may then share a worker with those that wait already. */
  private neediest(): TestProcess | undefined {
    const short = [...this.visited].filter((state) => this.workersFor(state) > state.workers);
    return short.find((state) => this.pendingIn(state).length > 0) ?? short[0];
  }

  private demand(): number {
    // What a process reaches is not known before its first run has ended. Lanes that wait for that leave cores idle,
    // which must not call for still more.
    const wanted = Math.max(1, Math.ceil(this.work.toTry.length / FAULTS_FOR_A_LANE));
    const guess = Math.min(wanted, availableParallelism());
    const demandOf = (state: TestProcess) =>
      state.openMs > 0 ? Math.max(state.workers, this.workersFor(state)) : state.workers * guess;
    return this.unvisited.length + sum([...this.visited], demandOf);
  }

  /** Each worker must have more to do than it costs to open. */
  private workersFor(state: TestProcess): number {
    const [pending, survivors] = [this.pendingIn(state).length, this.survivorsIn(state).length];
    if (pending === 0 && survivors < SURVIVORS_FOR_A_WORKER) return 0;
    const guessMs = state.sharesState ? USUAL_SHARE * state.firstMs : state.firstMs;
    const faultMs = (guessMs + state.triedMs) / (state.tried.size + state.triedPlain.size + 1);
    const leftMs = (pending + survivors) * faultMs;
    return Math.min(pending + survivors, 1 + Math.floor(leftMs / (1.5 * state.openMs)));
  }

  private pendingIn(state: TestProcess): Fault[] {
    const { outcomes, hung } = this.experiment;
    if (state.openMs === 0 || this.hasFallen(state)) return [];
    return this.faultsOf(state).filter(
      (fault) => !state.tried.has(fault) && !outcomes.has(fault) && !hung.has(fault),
    );
  }

  /** Those that its worker may take as plain text. */
  private survivorsIn(state: TestProcess): Fault[] {
    const { outcomes, hung } = this.experiment;
    if (!this.work.plainTextOf || state.sharesState || this.hasFallen(state)) return [];
    return [...state.passedFresh].filter(
      (fault) =>
        !state.triedPlain.has(fault) && !outcomes.has(fault) && !hung.has(fault) && this.isThrough(fault),
    );
  }

  private hasFallen({ files }: TestProcess): boolean {
    return files.every((file) => this.experiment.fallen.has(file));
  }

  private async visit(lane: Lane, state: TestProcess, mustLeave: () => boolean): Promise<void> {
    const { experiment, reach } = this;
    const { worker, events, openMs } = await experiment.open(lane, state.selection, reach.switched);
    if (!worker) return experiment.fall(state.files, 'the file cannot be reloaded');

    try {
      // A worker that nobody closes would block a runner that outlives this check.
      experiment.tester.context.signal?.throwIfAborted();
      const passes = new Passes(experiment, reach, lane, worker, state, events);
      experiment.fall(passes.unsoundFiles, 'the tests fail with switches in the source');
      if (this.hasFallen(state)) return;
      if (!state.files.every((file) => reach.hasLoaded(file, events)))
        return experiment.fall(state.files, 'the warm runner did not load the switches');
      if (state.openMs === 0) {
        this.survey(state, passes, events);
        [state.openMs, state.firstMs] = [openMs, worker.first.durationMs];
      }
      await this.tryAll(new Session(experiment, reach, passes), mustLeave);
    } finally {
      await worker.close();
      lane.copy.dropKept();
      experiment.eventsOf(lane);
    }
  }

  /** Takes down what the first worker's first pass has reached. */
  private survey(state: TestProcess, passes: Passes, events: HookEvent[]): void {
    const { experiment, reach } = this;
    const sound = state.files.filter((file) => !experiment.fallen.has(file));
    const names = passes.tests.map(({ name }) => name);
    experiment.history.notePassed(passes.tests);
    for (const file of sound) reach.surveyed.set(file, names);
    reach.note(events, ({ test = OUTSIDE_TESTS }) => {
      const file = passes.tests[test]?.file;
      return file === undefined ? sound : sound.filter((one) => one === file);
    });
    state.hearsOthers = talksToOthers(events);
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
      // Another process may yet kill what is left.
      if (!fault) await delay(5);
      else {
        state.tried.add(fault);
        this.inFlight.add(fault);
        const trying = session.trySwitch(fault, this.work.onAllTests);
        await timed(trying).finally(() => this.inFlight.delete(fault));
      }
    }
    if (isFit && !state.isPlaced && this.pendingIn(state).length === 0) {
      const living = this.work.faults.filter(
        (fault) => !this.experiment.outcomes.has(fault) && !this.inFlight.has(fault),
      );
      isFit = await session.placeInFiles(living);
    }
    // Plain text takes the switches out, so it comes last.
    for (let fault; (fault = this.survivorsIn(state)[0]) && mayGoOn();) {
      state.triedPlain.add(fault);
      const text = this.work.plainTextOf?.(fault);
      if (text) await timed(session.tryPlain(text));
    }
  }
}
