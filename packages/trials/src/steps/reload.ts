import { availableParallelism } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { groupBy, memoize, sum, unique } from '@codedecay/core';
import { runnerOf } from '@codedecay/suites';
import { isRemoval, keyOfTest, type Fault } from '../faults/fault';
import type { HookEvent } from '../hook/events';
import type { Lane } from '../lanes/lane';
import type { Job } from '../lanes/share';
import { isolatesFiles, runsElsewhere, talksToOthers } from '../trace/trace';
import type { Experiment } from './experiment';
import { Passes } from './passes';
import { OUTSIDE_TESTS, type Reach } from './reach';
import { Session } from './session';
import { usersOfAll } from './survey';
import { TestProcess } from './test-process';

/** With fewer faults than this in one process, a second runner would only be in the way. */
const FAULTS_FOR_A_LANE = 6;
/** A start that takes so many times as long as its tests is worth sharing. */
const START_BESIDE_TESTS = 2;
/** Of a whole suite's time, a fault takes about this much. Most are killed early. */
const USUAL_SHARE = 0.2;

/** What the workers of the reloads have shown about a fault in a test file. */
export interface Reloaded {
  hasTried(fault: Fault): boolean;
  /** It has passed every test of the file's process, behind its switch. */
  hasPassedAll(fault: Fault, testFile: string): boolean;
}

export interface ReloadWork {
  /** Those whose reach is wanted, and those of them that a reload may kill. */
  faults: Fault[];
  toTry: Fault[];
  /** What no reload kills is confirmed only where that may have missed a kill. */
  onlyKills?: boolean;
}

/**
 * The quick step. A worker runs the test files of one process with all switches off, which shows what they reach,
 * and then loads them again for each living fault among those. This can show only a kill: a switch is not the real
 * edit, and what an earlier pass has left in a package or the page may hide a fault.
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
    const { suite, tests, trace, only } = experiment.tester;
    const sources = work.faults.map(({ file }) => file);
    const users = usersOfAll(experiment, work.faults) ?? tests.flatMap(({ file }) => file ?? []);
    this.all = reach.likeliestFirst(unique(users), sources);
    const inNode = this.all.filter((file) => !runsElsewhere(trace, [file]));
    const { isolatesFiles, processOf } = runnerOf(suite);
    this.unvisited = [...groupBy(inNode, (file) => (isolatesFiles ? file : processOf?.(file))).values()].map(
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

  hasPassedAll(fault: Fault, file: string): boolean {
    return Boolean(this.byFile.get(file)?.passedAll.has(fault));
  }

  needsConfirming(fault: Fault): boolean {
    const mayHide = (file: string) => this.byFile.get(file)?.startsAnew === false;
    return !this.work.onlyKills || (isRemoval(fault) && this.reach.seenFor(fault).some(mayHide));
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
    const state =
      this.unvisited.shift() ?? [...this.visited].find((one) => this.workersFor(one) > one.workers);
    if (!state) return undefined;
    state.workers++;
    this.visited.add(state);
    for (const file of state.files) this.byFile.set(file, state);
    return (lane, mustLeave) => this.visit(lane, state, mustLeave).finally(() => state.workers--);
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
    const pending = this.pendingIn(state).length;
    if (pending === 0) return 0;
    const guessMs = state.sharesState ? USUAL_SHARE * state.firstMs : state.firstMs;
    const leftMs = (pending * (guessMs + state.triedMs)) / (state.tried.size + 1);
    return Math.min(pending, 1 + Math.floor(leftMs / (1.5 * state.openMs)));
  }

  private pendingIn(state: TestProcess): Fault[] {
    const { outcomes, handedOn } = this.experiment;
    if (state.openMs === 0 || this.hasFallen(state)) return [];
    return this.faultsOf(state).filter(
      (fault) => !state.tried.has(fault) && !outcomes.has(fault) && !handedOn.has(fault),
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
    state.startsAnew = Boolean(passes.first.startsAnew);
    state.hearsOthers = talksToOthers(events);
  }

  private async tryAll(session: Session, mustLeave: () => boolean): Promise<void> {
    const [{ state }, opened] = [session, performance.now()];
    let isFit = await session.explainControl();
    const mayGoOn = () =>
      isFit &&
      !this.experiment.setting.budget.isOver &&
      !(performance.now() - opened > state.openMs && mustLeave());
    for (let pending; (pending = this.pendingIn(state)).length > 0 && mayGoOn();) {
      const fault = pending.find((one) => !this.inFlight.has(one));
      // Another process may yet kill what is left.
      if (!fault) await delay(5);
      else {
        state.tried.add(fault);
        this.inFlight.add(fault);
        const started = performance.now();
        isFit = await session
          .trySwitch(fault, this.mayShare(fault, state))
          .finally(() => this.inFlight.delete(fault));
        state.triedMs += performance.now() - started;
      }
    }
    if (isFit && !state.isPlaced && this.pendingIn(state).length === 0) {
      const living = this.work.faults.filter(
        (fault) => !this.experiment.outcomes.has(fault) && !this.inFlight.has(fault),
      );
      await session.placeInFiles(living);
    }
  }

  /** A survivor that has passed all tests alone may share a run. That pays where a run is mostly its start. */
  private mayShare(fault: Fault, { files, openMs }: TestProcess): boolean {
    const { experiment, reach } = this;
    const isQuick = START_BESIDE_TESTS * sum(files, reach.costOf) < openMs;
    return (
      this.needsConfirming(fault) &&
      (isQuick || experiment.isBuilt || !isolatesFiles(experiment.tester.trace))
    );
  }
}
