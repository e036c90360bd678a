import { groupBy, unique, type TestResult } from '@codedecay/core';
import type { Pass, ReloadRequest, TestInPass } from '@codedecay/suites';
import { withMaskedName } from '../context';
import type { Overlay } from '../copy/copy';
import type { Fault } from '../faults/fault';
import { valuesOf, writesIn, type HookEvent } from '../hook/events';
import type { Lane } from '../lanes/lane';
import type { Silence, Worker } from '../lanes/warm-runner';
import type { Experiment } from './experiment';
import { OUTSIDE_TESTS, type Reach } from './reach';
import type { TestProcess } from './test-process';

/** Reloads leak, so a worker is replaced once it has grown by this much. */
const MOST_GROWTH_BYTES = 200_000_000;
/** The watchdog waits this much longer than a loop may take, so that a test's own time limit comes first. */
const GRACE_MS = 2000;

export type Reload = Pass & {
  failedAt?: number;
  reachedBy: number[];
  isRefused: boolean;
  events: HookEvent[];
};

/** Runs passes in one worker, each from the same start, and says what they did. */
export class Passes {
  readonly first: Pass;
  /** Those of the first pass, as the report names them. */
  readonly tests: (TestInPass & { file: string })[];
  /** The tests before this one have run, and each pass starts with what they have left. */
  stop = 0;
  /** By a switch's number. A runner that shuffles gives the tests other places in each worker. */
  private readonly firstHits: Map<unknown, HookEvent[]>;

  constructor(
    private readonly experiment: Experiment,
    private readonly reach: Reach,
    readonly lane: Lane,
    private readonly worker: Worker,
    readonly state: TestProcess,
    firstEvents: HookEvent[],
  ) {
    const [likeliest = ''] = state.files;
    this.first = worker.first;
    this.tests = this.first.tests.map((test) => ({
      ...withMaskedName(experiment.tester.context, test),
      file: (test.file && lane.fileAt(test.file)) ?? likeliest,
    }));
    this.firstHits = hitsIn(firstEvents);
  }

  /** Where this worker has not met a fault that another has, any test may run it. */
  testsOf(fault: Fault): number[] {
    const hits = this.firstHits.get(this.reach.numbers.get(fault));
    return hits ? placesOf(hits) : [OUTSIDE_TESTS];
  }

  testsIn(isWanted: (file: string) => boolean): number[] {
    return this.tests.flatMap(({ file }, at) => (isWanted(file) ? at : []));
  }

  /** The files to blame for a pass that had no fault in it. */
  failedIn(pass: Pass): string[] {
    if (pass.isBroken || pass.isEndless) return this.state.files;
    return unique(this.tests.flatMap(({ file }, at) => (pass.tests[at]?.status === 'failed' ? file : [])));
  }

  /** Those of the first pass, and those to whose tests it has not come, as after a crash. */
  get unsoundFiles(): string[] {
    const failed = this.failedIn(this.first);
    if (!this.state.sharesState) return failed;
    const passedIn = (tests: TestResult[]) =>
      new Set(tests.map(({ file, status }) => status === 'passed' && file));
    const [here, there] = [passedIn(this.tests), passedIn(this.experiment.tester.tests)];
    const missed = this.state.files.filter((file) => there.has(file) && !here.has(file));
    return unique([...failed, ...missed]);
  }

  /** Whether a file that has fallen comes before this test, and could have masked its failure. */
  leavesOutBefore(test = Infinity): boolean {
    return this.tests.slice(0, test).some(({ file }) => this.experiment.fallen.has(file));
  }

  /** A test that takes longer than this is cut short at first, and then counts as slow. */
  testLimitIn(file = ''): number {
    return Math.ceil(2 * this.reach.slowestIn(file) + this.state.waitMs);
  }

  /** Up to the first test that runs a fault, all is the same with it as without. */
  stopFor(fault: Fault): number {
    const first = this.state.needsAll ? 0 : Math.min(...this.testsOf(fault));
    return Math.max(
      0,
      this.tests.findLastIndex(({ isStop }, at) => isStop && at <= first),
    );
  }

  /** Tells whether the worker has got there. */
  async goTo(stop: number): Promise<boolean> {
    const { experiment, lane, state } = this;
    if (stop === this.stop) return true;
    if (stop < this.stop) lane.copy.dropKept();
    this.stop = stop;
    const pass = await this.worker.reload({ goesTo: stop, only: this.soundTests() }, this.watchdogMs);
    lane.copy.keepForNow(writesIn(experiment.eventsOf(lane)));
    const hasArrived = typeof pass !== 'string' && !isFailure(pass);
    state.needsAll ||= !hasArrived;
    return hasArrived;
  }

  async run(fault: Fault | undefined, request: ReloadRequest): Promise<Reload | Silence> {
    const { experiment, lane, state } = this;
    const number = fault && this.reach.numbers.get(fault);
    const pass = await this.worker.reload(
      { ...request, only: request.only ?? this.soundTests(), fault: number },
      this.watchdogMs + (request.isRewritten ? state.openMs : 0),
    );
    const events = experiment.undoPass(lane);
    if (fault && pass === 'timed-out') experiment.handedOn.set(fault, { files: state.files });
    if (typeof pass === 'string') return pass;
    if (fault) experiment.compareWithTrace(fault, lane, state.files, events);
    const failedAt = pass.tests.findIndex(({ status }) => status === 'failed');
    return {
      ...pass,
      events,
      failedAt: failedAt < 0 ? undefined : failedAt,
      reachedBy: placesOf(events.filter((event) => isHit(event) && event.value === number)),
      isRefused: valuesOf(events, 'refusal').length > 0,
    };
  }

  /** With no switch in the source but this fault's. */
  async runBare(fault: Fault, request: ReloadRequest): Promise<Reload | Silence> {
    await this.lay(this.reach.bareFor(this.state.files, fault));
    const pass = await this.run(fault, { ...request, isRewritten: true });
    await this.lay(this.reach.switched);
    return pass;
  }

  /**
   * Whether the tests meet a fault's code as they did at first. What a package or the page has kept can lead them
   * another way, as past a set-up that is done only once. A fault in its guard would then fail for that alone.
   */
  async repeats(fault: Fault): Promise<boolean | Silence> {
    const { state, first, firstHits } = this;
    if (first.startsAnew) return true;
    if (!state.unrepeatable) {
      const pass = await this.run(undefined, {});
      if (typeof pass === 'string') return pass;
      const hits = hitsIn(pass.events);
      const differing = [...firstHits, ...hits].filter(
        ([number]) => firstHits.has(number) !== hits.has(number),
      );
      const hasRun = (test: number) => test === OUTSIDE_TESTS || pass.tests[test]?.status === 'passed';
      const tests = new Set(differing.flatMap(([, some]) => placesOf(some)).filter(hasRun));
      const beside = [...firstHits].filter(([, some]) => placesOf(some).some((test) => tests.has(test)));
      state.unrepeatable = new Set(beside.map(([number]) => number));
    }
    return !state.unrepeatable.has(this.reach.numbers.get(fault));
  }

  private async lay(files: Overlay): Promise<void> {
    const overlay = await this.experiment.overlayFor(this.lane, files);
    if (overlay) this.lane.lay(overlay);
  }

  /** A file that has fallen to the next step must not take the others of its process along. */
  private soundTests(): number[] | undefined {
    const { fallen } = this.experiment;
    if (!this.state.files.some((file) => fallen.has(file))) return undefined;
    return this.testsIn((file) => !fallen.has(file));
  }

  private get watchdogMs(): number {
    return this.experiment.limitBeside(1.5 * this.first.durationMs) + GRACE_MS;
  }
}

function isHit({ kind }: HookEvent): boolean {
  return kind === 'reach';
}

function hitsIn(events: HookEvent[]): Map<unknown, HookEvent[]> {
  return groupBy(events.filter(isHit), ({ value }) => value);
}

function placesOf(hits: HookEvent[]): number[] {
  return unique(hits.map(({ test = OUTSIDE_TESTS }) => test));
}

export function isFailure({ tests, isBroken, isEndless }: Pass): boolean {
  return isBroken || isEndless || tests.some(({ status }) => status === 'failed');
}

export function isSmall({ heapBytes }: Pass, first: Pass): boolean {
  return heapBytes < first.heapBytes + MOST_GROWTH_BYTES;
}
