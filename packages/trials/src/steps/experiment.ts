import { randomUUID } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { memoize, ownerOfSnapshot, unique, type Step } from '@codedecay/core';
import { runnerOf, warmStepsOf } from '@codedecay/suites';
import { warmKey } from '../lanes/warm-key';
import type { Tester } from '../context';
import type { Overlay } from '../copy/copy';
import type { Budget } from '../faults/budget';
import type { Fault, Outcome, TestName } from '../faults/fault';
import type { Source } from '../faults/source';
import { valuesOf, writesIn, type HookEvent } from '../hook/events';
import type { Build, Builder } from '../lanes/builder';
import type { Lane, Warmth } from '../lanes/lane';
import type { Worker } from '../lanes/warm-runner';
import type { Lanes } from '../lanes/lanes';
import { canRefuseShared, withRoom } from '../lanes/sharing';
import { share, type Job } from '../lanes/share';
import { dependenciesIn, idOfSuite, namerFor, runsElsewhere, testsThatUse } from '../trace/trace';
import { attempt, type Attempt, type AttemptOptions, type Selection } from './attempt';
import { afterBuild } from './builds';
import { TestHistory } from './test-history';

/** A worker's first pass. There is no worker where the file cannot stay open. */
interface Opening {
  worker?: Worker;
  events: HookEvent[];
  /** How long that has taken, apart from the runner's own start. */
  openMs: number;
}

/** What all suites of one check have in common. */
export interface Setting {
  lanes: Lanes;
  builder: Builder;
  budget: Budget;
  /** The user's budget may not last for all faults, so they keep the order that spreads it over the lines. */
  isSpread: boolean;
  /** Other tests than the workspace's. */
  overlay: Overlay;
  sourceOf(file: string): Source;
}

/** A fault's tests may take twice as long as they do without it, and this much more. */
const SLACK_MS = 5000;

/** The trials of some faults on one suite: what its steps share, and how they run its tests. */
export class Experiment {
  readonly outcomes = new Map<Fault, Outcome>();
  readonly history: TestHistory;
  /** Why test files, or all, have left the quick steps. */
  readonly fallen = new Map<string | undefined, string>();
  /** Only plain text can repeat what a reload of these faults has shown in these files: a hang, or a test's failure. */
  readonly handedOn = new Map<Fault, { files: string[]; failed?: TestName }>();
  /** Their trials have read what the trace does not hold. */
  readonly untraced = new Set<Fault>();
  /** Tests that have failed on a fault, and then passed with it. */
  readonly suspects = new Set<string>();
  /** By source file: the builds of it that the tests load. */
  readonly builds = new Map<string, string[]>();
  /** Its tests share a port, a server or a file, so it has one lane. */
  isAlone = false;
  /** Where no trace and no guard tells, two runs may want the same port. A failure then repeats with nothing beside it. */
  readonly mayCollide: boolean;
  /** What makes the files that its tests load from the faults' source, unless the suite's own first steps do. */
  build?: Build;
  /** The suite's own command has run in a copy with no fault, and has shown what its tests do outside. */
  hasControl = false;
  /** How long the tests take with no fault in them. */
  measureMs: number;
  private warmSteps: Step[];
  /** What its tests do outside the copy with no fault in them. */
  readonly allowed: Set<string>;
  private token = '';

  /** The test files that may notice a fault in a file. */
  readonly usersOf = memoize((file: string): Selection => {
    const { trace, only } = this.tester;
    return testsThatUse(trace, [file, ...(this.builds.get(file) ?? [])]) ?? only;
  });

  constructor(
    readonly tester: Tester,
    readonly setting: Setting,
  ) {
    const { context, suite, trace, tests } = tester;
    this.history = new TestHistory(tests);
    this.mayCollide = trace ? runsElsewhere(trace) : !canRefuseShared(suite);
    this.measureMs = tester.durationMs;
    this.allowed = new Set(trace?.allowed);
    this.warmSteps = trace || !runnerOf(suite).isTraced ? warmStepsOf(suite, context.folder) : [];
  }

  can(step: Step): boolean {
    return step === 'restart' || this.warmSteps.includes(step);
  }

  /** The suite has steps of its own before its tests, which may build them. Each run of plain text repeats those. */
  get hasSteps(): boolean {
    return this.tester.suite.before.length > 0;
  }

  /** Plain text costs a build. */
  get isBuilt(): boolean {
    return this.hasSteps || this.build !== undefined;
  }

  private get canWarm(): boolean {
    return this.warmSteps.length > 0;
  }

  get key(): string {
    const { context, suite, trace } = this.tester;
    // A runner reads its test files anew for each run, but looks for them only once.
    const isSwapped = (file: string) =>
      trace?.tests[ownerOfSnapshot(file)] &&
      this.setting.overlay[file] &&
      context.folder.workspace.isFile(file);
    const fixed = Object.entries(this.setting.overlay).filter(([file]) => !isSwapped(file));
    return warmKey(context, suite, Object.fromEntries(fixed)) + this.token + (this.isAlone ? 'alone' : '');
  }

  /** Goes on with other faults. A runner whose steps have built the tests' code holds the switches of that time. */
  begin(build: Build | undefined): void {
    this.build = build;
    this.token = this.hasSteps ? randomUUID() : '';
  }

  /** How long tests may take with no fault in them. */
  get controlLimitMs(): number {
    return Math.min(this.tester.context.check.timeoutMs, 10 * this.tester.durationMs + 60_000);
  }

  /** The longest that some tests should take. A warm runner has one worker, where the suite's command may have many. */
  usualMsOf(step: Step, selection: Selection): number {
    const turns = step === 'confirm' ? Math.min(selection?.length ?? 1, availableParallelism()) : 1;
    return turns * this.measureMs;
  }

  limitBeside(controlMs: number): number {
    return Math.round(2 * controlMs + SLACK_MS);
  }

  fall(testFiles: string[], reason: string): void {
    if (this.canWarm) for (const file of testFiles) this.fallen.set(file, reason);
  }

  settle(fault: Fault, outcome: Outcome): void {
    this.outcomes.set(fault, outcome);
    if (outcome.step) this.setting.budget.noteResult();
  }

  /** All runs of its tests happen within this. `work` may be called a second time, and then goes on where it was. */
  withRoom<Result>(selection: Selection, work: () => Promise<Result>): Promise<Result> {
    const [{ lanes }, { context, trace, suite }] = [this.setting, this.tester];
    const sharing = { suite, trace, testFiles: selection, signal: context.signal, key: () => this.key };
    return withRoom(lanes, sharing, (isAlone) => {
      this.isAlone = isAlone;
      return this.mayCollide ? lanes.inTurn(idOfSuite(suite))(work) : work();
    });
  }

  /** Waits for one lane. */
  take<Result>(work: (lane: Lane) => Promise<Result>): Promise<Result> {
    const { lanes, budget } = this.setting;
    return lanes.take((lane) => budget.charge(() => work(lane)), this.key);
  }

  /** Spreads jobs over the lanes. With `warmOn`, each first gets a warm runner, which starts on those files. */
  share(next: () => Job | undefined, demand: () => number, warmOn?: Overlay): Promise<void> {
    const { lanes, budget } = this.setting;
    return share(lanes, {
      key: this.key,
      demand: this.isAlone ? () => 1 : demand,
      prepare: warmOn && ((lane, hasRivals) => budget.charge(() => this.prepare(lane, warmOn, hasRivals))),
      next() {
        const job = next();
        return job && ((lane, mustLeave) => budget.charge(() => job(lane, mustLeave)));
      },
    });
  }

  /** A cold lane must not take a job that a warm one would finish before it has built its compiler. */
  private async prepare(lane: Lane, files: Overlay, hasRivals: boolean): Promise<void> {
    const former = lane.warmth;
    const warmth = await this.warm(lane, files);
    const [file] = [...this.builds.keys()].flatMap((source) => this.usersOf(source) ?? []);
    if (!file || !hasRivals || warmth === former || !warmth?.runner.hello.isLazy) return;
    await warmth.runner.prime(lane.pathOf(file), this.controlLimitMs);
    this.undoPass(lane);
  }

  /** Does one job for each item. */
  async forEach<Item>(
    items: Item[],
    step: Step,
    job: (item: Item, lane: Lane) => Promise<void>,
    most = items.length,
  ): Promise<void> {
    let [started, ended] = [0, 0];
    const next = (): Job | undefined => {
      const at = started++;
      return at < items.length ? (lane) => job(items[at] as Item, lane).finally(() => ended++) : undefined;
    };
    const demand = () => Math.min(most, items.length - ended);
    if (items.length > 0) await this.share(next, demand, step === 'restart' ? undefined : {});
  }

  /** All that differs from the workspace in a copy with these files. Nothing comes back where they do not build. */
  async overlayFor(
    lane: Lane,
    files: Overlay,
    { skipsBuild, isPrebuilt }: AttemptOptions = {},
  ): Promise<Overlay | undefined> {
    const [{ setting }, { context, suite }] = [this, this.tester];
    const overlay = { ...setting.overlay, ...files };
    const withSteps = { cwd: suite.cwd, command: afterBuild(suite, this.build).before.join(' && ') };
    const build = isPrebuilt && this.hasSteps ? withSteps : this.build;
    if (!build || skipsBuild) return overlay;
    return setting.builder.build({ ...build, context, suite, limitMs: this.controlLimitMs }, overlay, lane);
  }

  /** The lane's warm runner for this suite, with these files in place. Nothing comes back where there is none. */
  async warm(lane: Lane, files: Overlay): Promise<Warmth | undefined> {
    const { context, suite } = this.tester;
    const overlay = await this.overlayFor(lane, files);
    if (!overlay) return undefined;
    if (!lane.isWarmFor(this.key)) {
      const { key, controlLimitMs, isAlone, setting } = this;
      const options = { key, limitMs: controlLimitMs, signal: setting.lanes.signal, refusesShared: !isAlone };
      if (this.canWarm && !(await lane.warmUp(context, suite, overlay, options))) {
        this.warmSteps = [];
        this.fallen.set(undefined, 'the runner does not stay warm');
      }
      if (!this.canWarm) return undefined;
    }
    lane.lay(overlay, this.allowed);
    return lane.warmth;
  }

  /**
   * A worker that has run some test files with these switches off, and what it did. Some tests hang now and then with
   * no fault in them, so only a second try gets the long limit.
   */
  async open(lane: Lane, selection: Selection, switched: Overlay): Promise<Opening> {
    for (let limitMs = this.limitBeside(this.tester.durationMs); ; limitMs = Infinity) {
      const { runner } = (await this.warm(lane, switched)) ?? {};
      const started = performance.now();
      const answer = await runner?.open(
        selection?.map((file) => lane.pathOf(file)) ?? runner.hello.files,
        Math.min(limitMs + runner.readyMs, this.controlLimitMs),
      );
      const events = this.undoPass(lane);
      if (answer === 'timed-out' && limitMs !== Infinity) continue;
      const worker = typeof answer === 'object' && !Array.isArray(answer) ? answer : undefined;
      return { worker, events, openMs: performance.now() - started };
    }
  }

  run(
    lane: Lane,
    step: 'confirm' | 'restart',
    files: Overlay,
    selection: Selection,
    options?: AttemptOptions,
  ): Promise<Attempt> {
    return attempt(this, lane, step, files, selection, options);
  }

  /** What the hook has seen in a lane since the last call. */
  eventsOf(lane: Lane): HookEvent[] {
    const events = lane.events(this.tester.context);
    if (this.can('confirm') && lane.warmth?.hasServed(events)) {
      this.warmSteps = this.warmSteps.filter((step) => step !== 'confirm');
      this.fallen.set(undefined, 'a server of its global set-up would remember earlier trials');
    }
    const digests = valuesOf(events, 'allow');
    for (const digest of digests) this.allowed.add(digest);
    // The next pass may be another process, which has not seen these for itself.
    if (digests.length > 0) lane.log.allow(digests);
    return events;
  }

  /** Puts back what a pass has written, and gives all that it did. */
  undoPass(lane: Lane): HookEvent[] {
    const events = this.eventsOf(lane);
    lane.copy.reset(writesIn(events));
    return events;
  }

  /** A fault may lead its tests to files that they do not otherwise use. Its result is then not remembered. */
  compareWithTrace(fault: Fault, lane: Lane, selection: Selection, events: HookEvent[]): void {
    const { trace } = this.tester;
    if (!trace || this.untraced.has(fault)) return;
    const known = this.knownTo(selection);
    const nameOf = namerFor(lane.site, events);
    const isNew = (path: string) => !known.has(nameOf(path) ?? fault.file) && nameOf(path) !== undefined;
    if (unique(valuesOf(events, 'load', 'read')).some(isNew) || valuesOf(events, 'program').length > 0)
      this.untraced.add(fault);
  }

  private readonly knownTo = memoize((selection: Selection) => {
    const { trace } = this.tester;
    const dependencies = trace ? dependenciesIn(trace, selection) : [];
    const places = [
      ...dependencies.flatMap(({ loads, reads }) => [...loads, ...reads]),
      ...(trace?.settings ?? []),
    ];
    return new Set(places.map((at) => trace?.files[at]));
  }, JSON.stringify);
}
