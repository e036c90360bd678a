import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import {
  CheckFailure,
  didRun,
  firstLine,
  groupBy,
  linesOf,
  listSome,
  memoize,
  outlineOf,
  placesIn,
  plural,
  unique,
  type Failure,
  type IdleTest,
  type Observations,
  type Step,
  type Suite,
  type TestResult,
} from '@codedecay/core';
import { handCommand, hasFailed, hasRun, warmStepsOf } from '@codedecay/suites';
import pLimit from 'p-limit';
import { findIdleIn, type IdleSearch } from './steps/idle';
import { withMaskedName, type Tester } from './context';
import { Budget } from './faults/budget';
import { decide, isSettled, type Decision } from './faults/decide';
import { inTurns, UNSTEADY, type Fault, type Outcome } from './faults/fault';
import { Pace } from './faults/pace';
import { Source } from './faults/source';
import { runInCopy, type TrialContext } from './in-copy';
import { Builder } from './lanes/builder';
import { Recall } from './memory/recall';
import { afterBuild } from './steps/builds';
import { Experiment, type Setting } from './steps/experiment';
import { tryInSuite } from './steps/suite-trials';
import { idOfSuite, testsThatUse } from './trace/trace';
import { watchSuite } from './trace/watch';

export type TrialReport = Pick<
  Observations,
  'tests' | 'warnings' | 'skipped' | 'isProvisional' | 'inputs' | 'summary'
> & { failure?: Failure };

interface Entry {
  context: TrialContext;
  suite: Suite;
  experiment?: Experiment;
  recall?: Recall;
  hasBroken?: boolean;
}

const RAN_ALONE =
  'Trials ran one at a time, since their tests use a port, server or file that others may use too.';

/** The engine's door. It tries a check's faults on its own suites, and what is left on those that get credit. */
export class Trials {
  private readonly setting: Setting;
  private readonly suites: Entry[];
  private failing: TestResult[] = [];
  private remembered = 0;
  private readonly placesOf = memoize((file: string) => placesIn(this.textOf(file)));

  constructor(
    private readonly context: TrialContext,
    budgetMs = Infinity,
  ) {
    const { lanes, overlay = {}, folder, check } = context;
    const sourceOf = memoize(
      (file: string) => new Source(Buffer.from(overlay[file] ?? readFileSync(folder.workspace.path(file)))),
    );
    this.setting = {
      lanes,
      builder: new Builder(lanes),
      overlay,
      sourceOf,
      budget: new Budget(context.isAudit ? Infinity : Math.min(budgetMs, check.timeoutMs), context.signal),
      isSpread: !context.isAudit && Number.isFinite(budgetMs),
    };
    this.suites = [context, ...context.creditors()].flatMap((tester) =>
      tester.check.suites.filter(({ problem }) => !problem).map((suite) => ({ context: tester, suite })),
    );
    this.failing = context.baseline()?.tests?.filter(hasFailed) ?? [];
  }

  /** The text in which a fault's offsets count. */
  textOf(file: string): string {
    return this.setting.sourceOf(file).text;
  }

  /** With `onlyKills`, a fault that the quick step does not kill may count as a survivor, and not be confirmed. */
  async decide(faults: Fault[], { onlyKills = false } = {}): Promise<Map<Fault, Decision>> {
    const isOpen = (fault: Fault) => !isSettled(this.decisionOn(fault));
    if (!this.suites.some(({ experiment }) => experiment)) this.showProgress(faults);
    const tryIn = (entry: Entry) => this.tryIn(entry, inTurns(faults).filter(isOpen), onlyKills);
    const own = this.suites.filter(({ context }) => context === this.context);
    for (const entry of own) await tryIn(entry);
    // Few faults are left by now, and each other suite costs a start.
    await pLimit(availableParallelism()).map(this.suites.slice(own.length), tryIn);
    this.context.signal?.throwIfAborted();
    return new Map(faults.map((fault) => [fault, this.decisionOn(fault)]));
  }

  /** Those of the check's own tests that pass with every fault that they run. */
  async findIdle(search: IdleSearch): Promise<IdleTest[]> {
    const idle: IdleTest[] = [];
    for (const entry of this.suites.filter(({ context }) => context === this.context)) {
      if (!warmStepsOf(entry.suite, this.context.folder).includes('reload') || this.failing.length > 0)
        continue;
      const { experiment, recall } = await this.open(entry);
      idle.push(...(await findIdleIn(experiment, recall, search)));
    }
    return idle;
  }

  /** What the trials have shown about the tests themselves, and how they went. */
  report(): TrialReport {
    if (this.failing.length > 0) {
      const message = `It needs passing tests, and ${plural(this.failing.length, 'test fails', 'tests fail')} with no fault in the code.`;
      return { tests: this.failing, failure: { status: 'failed', mode: 'nonzero-exit', message } };
    }
    const all = this.suites.flatMap(({ experiment }) => experiment ?? []);
    const tests = all.flatMap(({ tester }) => tester.tests);
    if (all.length > 0 && all.length === this.suites.length && !tests.some(hasRun))
      return { skipped: tests.length > 0 ? 'Every test is skipped.' : 'It has no test files.' };

    const flaky = all
      .flatMap(({ history }) => history.flaky)
      .map((test): TestResult => ({ ...test, status: 'flaky', flake: 'control' }));
    const misplaced = all.flatMap(({ history }) => history.misplaced);
    const isInDoubt = all.some(({ outcomes }) =>
      [...outcomes.values()].some(({ status }) => status === 'undecided'),
    );
    return {
      tests: flaky.length > 0 ? flaky : undefined,
      warnings: misplaced.length > 0 ? [describeMisplaced(misplaced)] : [],
      // Another project's tests may have needed a build that its own check has yet to make.
      isProvisional:
        flaky.length > 0 || isInDoubt || this.suites.some(({ hasBroken }) => hasBroken) || undefined,
      inputs: all.flatMap(({ tester: { trace } }) =>
        trace ? { files: trace.files, digests: trace.digests, variables: trace.variables } : [],
      ),
      summary: this.describe(all),
    };
  }

  private async tryIn(entry: Entry, faults: Fault[], onlyKills: boolean): Promise<void> {
    if (faults.length === 0 || this.failing.length > 0) return;
    const isOwn = entry.context === this.context;
    try {
      const { experiment, recall } = await this.open(entry);
      const failing = experiment.tester.tests.filter(hasFailed);
      if (isOwn && failing.length > 0) this.failing = failing;
      if (failing.length > 0) throw new CheckFailure('nonzero-exit', 'Its tests fail.');
      const remembered = await tryInSuite(experiment, {
        faults,
        owner: this.context,
        recall,
        isRun: (fault) => this.isRunBy(entry.context, fault),
        isLoadedByAny: memoize((file: string) =>
          Object.values(entry.context.baseline()?.traces ?? {}).some(
            (trace) => testsThatUse(trace ?? undefined, [file])?.length !== 0,
          ),
        ),
        isFarFrom: (fault) => !isOwn && this.isFarFrom(entry, fault),
        onlyKills,
      });
      this.remembered += remembered;
    } catch (error) {
      // Another project's own check says what is wrong with its suite.
      if (this.failing.length > 0) return;
      if (isOwn || !(error instanceof CheckFailure) || this.context.signal?.aborted) throw error;
      entry.hasBroken = true;
    }
  }

  /** A fault counts from its first result on, so that the number never falls. */
  private showProgress(faults: Fault[]): void {
    const [started, done, pace] = [performance.now(), new Map<Fault, Outcome>(), new Pace()];
    this.context.showProgress(() => {
      for (const fault of faults) {
        const outcome = this.suites
          .find((one) => one.experiment?.outcomes.has(fault))
          ?.experiment?.outcomes.get(fault);
        if (outcome) done.set(fault, outcome);
      }
      const tried = [...done.values()].filter(({ step }) => step).length;
      return {
        text: `${done.size} of ${plural(faults.length, 'fault')} tried`,
        leftMs: pace.msFor(faults.length - done.size, tried, performance.now() - started),
      };
    });
  }

  private async open(entry: Entry): Promise<{ experiment: Experiment; recall: Recall }> {
    const { context, setting } = this;
    const experiment = (entry.experiment ??= new Experiment(
      await testerOf(entry.context, entry.suite),
      setting,
    ));
    entry.recall ??= new Recall(context.memory, experiment.tester, setting.overlay, (file) =>
      this.textOf(file),
    );
    return { experiment, recall: entry.recall };
  }

  private decisionOn(fault: Fault): Decision {
    return decide(
      this.suites.flatMap(({ context, suite, experiment, hasBroken }) => {
        const outcome = experiment?.outcomes.get(fault) ?? (hasBroken ? UNSTEADY : undefined);
        const commandFor = (files?: string[]) =>
          handCommand(afterBuild(suite, experiment?.build), context, files);
        return outcome
          ? { outcome, project: context.check.project, isOwn: context === this.context, commandFor }
          : [];
      }),
    );
  }

  private isRunBy(tester: TrialContext, { file, line }: Fault): boolean | undefined {
    const { coverage, failure } = tester.baseline() ?? {};
    if (!coverage || failure) return undefined;
    const own = coverage.files[file] ?? coverage.credited?.[file];
    return own
      ? didRun(own, outlineOf(file, this.textOf(file)), line)
      : tester === this.context
        ? undefined
        : false;
  }

  /** Its coverage shows that no line has run of the part that the fault is in, or that only its config uses the file. */
  private isFarFrom({ context, experiment }: Entry, { file, edits, place = edits[0] }: Fault): boolean {
    const { coverage, failure } = context.baseline() ?? {};
    if (!coverage || failure || !place) return false;
    const own = coverage.credited?.[file];
    if (!own) return experiment?.tester.trace?.configs.includes(file) ?? false;
    const [outline, { placeOf }] = [outlineOf(file, this.textOf(file)), this.placesOf(file)];
    const runs = linesOf([placeOf(place.start).line, placeOf(place.end).line]).map((line) =>
      didRun(own, outline, line),
    );
    return runs.includes(false) && !runs.includes(true);
  }

  private describe(experiments: Experiment[]): string | undefined {
    const steps = groupBy(
      experiments.flatMap(({ outcomes }) => [...outcomes.values()]),
      ({ step }) => step,
    );
    const counts = (['reload', 'confirm', 'restart'] as Step[]).flatMap((step) =>
      steps.has(step) ? `${steps.get(step)?.length} by ${step}` : [],
    );
    if (this.remembered > 0) counts.push(`${this.remembered} from the memory of an earlier run`);
    const fallen = [
      ...groupBy(
        experiments.flatMap((one) => [...one.fallen]),
        ([, reason]) => reason,
      ),
    ].map(([reason, some]) => {
      const files = unique(some.map(([file]) => file ?? 'the suite')).sort();
      return `Slower steps took over for ${listSome(files)}, since ${reason}.`;
    });
    const results = counts.length > 0 ? [`Results: ${counts.join(', ')}.`] : [];
    const alone = experiments.some(({ isAlone }) => isAlone) ? [RAN_ALONE] : [];
    return [...results, ...fallen, ...alone].join(' ') || undefined;
  }
}

/** Where no coverage run has shown what a suite does, a run of its own in the workspace does. */
async function testerOf(context: TrialContext, suite: Suite): Promise<Tester> {
  const { tests, traces = {}, durationMs = 0, skipped, failure } = context.baseline() ?? {};
  const trace = traces[idOfSuite(suite)];
  const whole = [{ name: suite.name, status: 'passed' } as const];
  const known = { context, suite, only: context.only };
  // As after an unhandled rejection. No fault could be shown to survive. Old tests are asked only for kills.
  if (
    trace !== undefined &&
    failure?.mode === 'nonzero-exit' &&
    !tests?.some(hasFailed) &&
    !context.overlay
  ) {
    const message = 'It needs passing tests, and their command fails with no fault in the code.';
    throw new CheckFailure(failure.mode, message, 'failed');
  }
  if (trace !== undefined) return { ...known, tests: tests ?? whole, trace: trace ?? undefined, durationMs };
  if (failure?.mode === 'timeout') throw CheckFailure.of(failure);
  if (skipped) return { ...known, tests: [], durationMs, only: [] };

  const started = performance.now();
  const options = { args: context.check.suiteArgs, files: context.only };
  const run = await (context.overlay
    ? runInCopy(context, suite, {}, options)
    : watchSuite(context, suite, options));
  if (run.failure) throw CheckFailure.of(run.failure);
  const masked = run.tests?.map((test) => withMaskedName(context, test));
  return { ...known, tests: masked ?? whole, trace: run.trace, durationMs: performance.now() - started };
}

function describeMisplaced(tests: TestResult[]): string {
  const cause = firstLine(tests[0]?.message ?? '');
  const names = listSome(tests.map(({ name }) => `"${name}"`));
  return `${names} passed in the workspace, but not in a copy of it with its own home folder, and so cannot show anything here${cause ? `: ${cause}` : '.'}`;
}
