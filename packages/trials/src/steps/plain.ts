import { groupBy, type TestResult } from '@codedecay/core';
import pLimit from 'p-limit';
import { canSelect } from '@codedecay/suites';
import { keyOfTest, type Fault, type Outcome } from '../faults/fault';
import { valuesOf } from '../hook/events';
import type { Lane } from '../lanes/lane';
import { isolatesFiles, isRead, runsElsewhere } from '../trace/trace';
import type { Attempt, Selection } from './attempt';
import type { Experiment } from './experiment';
import { PlainTexts } from './plain-text';
import type { Reach } from './reach';
import type { Reloaded } from './reload';
import { usersOfAll } from './survey';
import { groupsOf, tryTogether, type Passed } from './together';

/** One control serves the failures of this many faults. Few of those fail that reloads have left. */
const [WAVE, WAVE_AFTER_RELOADS] = [16, 500];
/** A suite that is through in this time is mostly its start. */
const QUICK_MS = 1000;
/** No language compiles this. */
const NONSENSE = ')( ][ }{\n';

interface Trial {
  fault: Fault;
  /** What it has yet to pass, in this order. */
  selections: Selection[];
  isLoaded: boolean;
  /** The run that has failed, and waits for its control. */
  failure?: Attempt;
  /** The failed test file has shown nothing without the others. */
  needsOthers?: boolean;
  isRetried?: boolean;
  isClosed?: boolean;
}

/**
 * The two steps that write a fault as plain text: `confirm` in a warm runner, and `restart` through the suite's
 * own command. Only these can show that a fault survives. What `confirm` cannot decide, it leaves open.
 */
export class PlainTrials {
  private readonly texts: PlainTexts;
  /** The first control is put off until the guard refuses something. */
  private owesControl = false;
  private readonly breaksTests = new Map<string, Promise<Attempt>>();

  constructor(
    private readonly experiment: Experiment,
    private readonly reach: Reach,
    private readonly step: 'confirm' | 'restart',
  ) {
    this.texts = new PlainTexts(experiment, step);
  }

  async run(faults: Fault[], reloaded: Reloaded): Promise<void> {
    const { experiment, step } = this;
    const { budget } = experiment.setting;
    if (faults.length === 0 || budget.isOver || !experiment.can(step)) return;
    const { trace } = experiment.tester;
    const isUnseen =
      step === 'restart' ? !experiment.hasControl : experiment.hasSteps || !(trace || this.reach.isWhole);
    // A runner that forks has the guard in its tests alone, and those seldom do anything outside.
    this.owesControl = isUnseen && experiment.can('reload') && !trace && !experiment.hasSteps;
    if (isUnseen && !this.owesControl) await experiment.take((lane) => this.firstControl(lane, faults));
    const sharing = { experiment, reach: this.reach, texts: this.texts, reloaded };
    const groups = groupsOf(faults, sharing);
    const grouped = new Set(groups.flat());
    const together = async () =>
      this.tryEach([...grouped], reloaded, await tryTogether(groups, sharing, step));
    const others = faults.filter((fault) => !grouped.has(fault));

    // One of the others may hang for seconds, in which the groups have the cores.
    const atOnce = pLimit(experiment.mayCollide || experiment.isAlone ? 1 : 2);
    const works = [atOnce(() => this.tryEach(others, reloaded)), atOnce(together)];
    await Promise.allSettled(works);
    await Promise.all(works);
  }

  private async tryEach(faults: Fault[], reloaded: Reloaded, passed: Passed = new Map()): Promise<void> {
    const { experiment, step } = this;
    const { budget } = experiment.setting;
    const hasReloaded = experiment.can('reload') && !runsElsewhere(experiment.tester.trace);
    const wave = step === 'confirm' && hasReloaded ? WAVE_AFTER_RELOADS : WAVE;
    for (let at = 0; at < faults.length && !budget.isOver && experiment.can(step); at += wave) {
      let open = faults.slice(at, at + wave).flatMap((fault) => this.trialOf(fault, reloaded, passed) ?? []);
      while (open.length > 0) {
        await experiment.forEach(
          open.filter(({ failure }) => !failure),
          step,
          (trial, lane) => this.advance(trial, lane),
        );
        await this.judge(open.filter(({ failure }) => failure));
        open = open.filter(({ isClosed }) => !isClosed);
      }
    }
  }

  /** It shows what the suite's command, or its build, does outside the copy with no fault in it. */
  private async firstControl(lane: Lane, faults: Fault[]): Promise<void> {
    const { experiment } = this;
    const control = await experiment.run(lane, this.step, {}, usersOfAll(experiment, faults));
    this.owesControl = false;
    if (this.step === 'confirm') return;
    experiment.history.noteControl(control.tests);
    Object.assign(experiment, { hasControl: true, measureMs: control.durationMs });
  }

  private trialOf(fault: Fault, reloaded: Reloaded, passed: Passed): Trial | undefined {
    if (!this.texts.canHold(fault))
      return void this.experiment.settle(fault, { status: 'invalid', step: this.step });
    const { files, isLoaded = false } = passed.get(fault) ?? {};
    const left = this.reach.judgesOf(fault)?.filter((file) => !files?.includes(file));
    const selections =
      files && left?.length === 0 ? [] : this.selectionsOf(fault, left, reloaded.hasTried(fault));
    const trial = { fault, selections, isLoaded };
    const shown = this.experiment.handedOn.get(fault);
    // A first start may be slow for its compiler alone, so that step counts a hang only when it has seen two.
    const counts = this.step === 'confirm' || (shown?.failed && !this.experiment.can('confirm'));
    if (!shown || !counts) return trial;
    const failing: TestResult[] = shown.failed ? [{ ...shown.failed, status: 'failed' }] : [];
    const failure = { tests: failing, failing, events: [], isTimedOut: !shown.failed, durationMs: 0 };
    return { ...trial, selections: [shown.files, ...trial.selections], failure };
  }

  /** A warm runner takes one file at a time while a kill is likely. A start costs as much as a small file, so two files are not worth two. */
  private selectionsOf(fault: Fault, judges: Selection, isReloaded: boolean): Selection[] {
    const { suite, trace } = this.experiment.tester;
    if (!canSelect(suite) && this.step === 'restart') return [undefined];
    // The state of one file can mask a failure in another of its process.
    if (!judges || !isolatesFiles(trace)) return [judges];
    // Those that read the file as text get it with no probe, so the others have to show that it is loaded.
    const readers = judges.filter((file) => isRead(trace, fault.file, [file]));
    const others = judges.filter((file) => !readers.includes(file));
    if (readers.length > 0 && others.length > 0)
      return [...this.selectionsOf(fault, others, isReloaded), readers];
    // Outside Node, each run costs a new page, and all files are judges.
    if (this.step === 'confirm' && !runsElsewhere(trace, judges))
      return this.experiment.hasSteps || isReloaded ? [judges] : judges.map((file) => [file]);
    // Reloads have tried the likeliest already.
    if (this.experiment.can('reload') && this.reach.switchable.has(fault) && this.reach.isWhole)
      return [judges];
    const [likeliest] = [...this.reach.seenFor(fault), ...this.reach.likeliestFirst(judges, [fault.file])];
    if (!likeliest || judges.length <= 2 || this.experiment.measureMs < QUICK_MS) return [judges];
    return [[likeliest], judges.filter((file) => file !== likeliest)];
  }

  /** Goes on until a run fails, or none is left. */
  private async advance(trial: Trial, lane: Lane): Promise<void> {
    const { experiment } = this;
    if (experiment.setting.budget.isOver && trial.selections.length > 0) return this.close(trial);
    if (this.step === 'confirm' && !(await this.startsFresh(trial.fault, lane))) return this.close(trial);
    for (; trial.selections.length > 0; trial.selections.shift()) {
      const [selection] = trial.selections;
      const run = await this.attempt(trial, lane, selection, experiment.usualMsOf(this.step, selection));
      if (run.failing.length > 0 || run.isTimedOut) return void (trial.failure = run);
    }
    if (!trial.isLoaded && !(await this.isLoadedAtAll(trial.fault, lane)))
      return this.close(trial, this.step === 'restart' ? { status: 'unloaded' } : undefined);
    this.close(trial, this.reach.survivalOf(trial.fault));
  }

  /** Whether a lane's warm runner would load a fault's file anew, in tests that find nothing of an earlier run. */
  private async startsFresh(fault: Fault, lane: Lane): Promise<boolean> {
    const warmth = await this.experiment.warm(lane, {});
    if (!warmth || warmth.preloaded.has(fault.file)) return false;
    return !this.isJudgedElsewhere(fault) || Boolean(warmth.runner.hello.renewsElsewhere);
  }

  private isJudgedElsewhere(fault: Fault): boolean {
    return runsElsewhere(this.experiment.tester.trace, this.reach.judgesOf(fault));
  }

  private async attempt(trial: Trial, lane: Lane, selection: Selection, controlMs: number): Promise<Attempt> {
    const [{ experiment, texts, owesControl }, { fault }] = [this, trial];
    const run = await experiment.run(lane, this.step, texts.withAll([fault], selection), selection, {
      isFaulty: true,
      // Only where any failure counts, or the first could stand in the way of one that does.
      bails: !fault.isNoticedBy && experiment.history.isAllSteady,
      limitMs: experiment.limitBeside(controlMs),
    });
    if (owesControl && valuesOf(run.events, 'refusal').length > 0) {
      if (this.owesControl) await this.firstControl(lane, [fault]);
      return this.attempt(trial, lane, selection, controlMs);
    }
    experiment.compareWithTrace(fault, lane, selection, run.events);
    trial.isLoaded ||= texts.isLoadedIn(run, fault, [fault]);
    return { ...run, failing: run.failing.filter((test) => fault.isNoticedBy?.(test) ?? true) };
  }

  /** Where no probe can be heard, tests that load a file have met its switches, or fail when it holds nonsense. */
  private async isLoadedAtAll(fault: Fault, lane: Lane): Promise<boolean> {
    const [{ experiment, breaksTests }, { file }] = [this, fault];
    if (this.step === 'confirm' && !this.isJudgedElsewhere(fault)) return false;
    if (!experiment.tester.trace && this.reach.seenFor(fault).length > 0) return true;
    const options = { isFaulty: true, limitMs: experiment.limitBeside(experiment.measureMs) };
    if (!breaksTests.has(file))
      breaksTests.set(
        file,
        experiment.run(lane, this.step, { [file]: NONSENSE }, experiment.usersOf(file), options),
      );
    const { failing, isTimedOut } = await (breaksTests.get(file) as Promise<Attempt>);
    // Bun hangs where a second test file imports what it could not parse for the first.
    return isTimedOut || failing.some((test) => experiment.history.isSteady(test));
  }

  /** Runs the failed tests with no fault, and then each fault again. */
  private async judge(failed: Trial[]): Promise<void> {
    const { experiment, step } = this;
    const controls = new Map<Trial, Attempt>();
    const alike = [...groupBy(failed, (trial) => JSON.stringify(this.narrowed(trial) ?? null)).values()];
    await experiment.forEach(
      alike,
      step,
      async (trials, lane) => {
        const [faults, selection] = [trials.map(({ fault }) => fault), this.narrowed(trials[0] as Trial)];
        const control = await experiment.run(lane, step, this.texts.withNone(faults, selection), selection);
        for (const trial of trials)
          if (experiment.mayCollide) await this.repeat(trial, control, lane);
          else controls.set(trial, control);
      },
      experiment.mayCollide ? 1 : undefined,
    );
    await experiment.forEach([...controls], step, ([trial, control], lane) =>
      this.repeat(trial, control, lane),
    );
  }

  /** One test file that has failed is enough, unless it turns out to need the others. */
  private narrowed({ failure, needsOthers, selections: [selection] }: Trial): Selection {
    const file = failure?.failing.find((test) => this.experiment.history.isSteady(test))?.file;
    return file && !needsOthers && canSelect(this.experiment.tester.suite) ? [file] : selection;
  }

  private async repeat(trial: Trial, control: Attempt, lane: Lane): Promise<void> {
    const { history, tester } = this.experiment;
    const [failure, selection] = [trial.failure as Attempt, this.narrowed(trial)];
    trial.failure = undefined;
    const isCut = !isolatesFiles(tester.trace) && selection?.length !== trial.selections[0]?.length;
    const widen = () => void Object.assign(trial, { failure, needsOthers: true });
    if (isCut && (control.failing.length > 0 || control.isTimedOut)) return widen();
    if (this.step === 'restart') history.noteControl(control.tests);
    else if (control.failing.length > 0 || control.isTimedOut) return this.close(trial);

    const isSound = (test: TestResult) =>
      history.isSteady(test) && !control.failing.some(({ status }) => status === 'broken' && !test.file);
    if (control.isTimedOut || !(failure.isTimedOut || failure.failing.some(isSound)))
      return this.retry(trial);
    // A test that has failed by its own time limit will take as long again.
    const usualMs = Math.max(control.durationMs, failure.isTimedOut ? 0 : failure.durationMs);
    const again = await this.attempt(trial, lane, selection, usualMs);
    const [refusal] = valuesOf(again.events, 'refusal');
    if (refusal !== undefined && (again.isTimedOut || again.failing.length > 0))
      return this.close(trial, { status: 'undecided', doubt: 'refused', refusal });
    if (again.isTimedOut) {
      if (failure.isTimedOut) return this.close(trial, { status: 'timeout' });
      // A reload stops at the first failure. Here each later test may have waited out its own limit.
      const { failed } = this.experiment.handedOn.get(trial.fault) ?? {};
      return failed ? this.close(trial, { status: 'killed', killers: [failed] }) : this.retry(trial);
    }

    const before = new Set(failure.failing.map(keyOfTest));
    const killers = again.failing.filter((test) => isSound(test) && before.has(keyOfTest(test)));
    if (killers.length === 0) return isCut ? widen() : this.retry(trial);
    // A module that throws while it loads has been noticed. One that does not compile has not.
    const hasRun = this.texts.isLoadedIn(control, trial.fault)
      ? trial.isLoaded
      : runsElsewhere(tester.trace, selection) || killers.some(({ status }) => status === 'failed');
    if (!hasRun || (again.isRefused && killers.every(({ file }) => !file)))
      return this.close(trial, { status: 'invalid' });
    this.close(trial, { status: 'killed', killers: killers.map(({ name, file }) => ({ name, file })) });
  }

  /** The failure has shown nothing. A test that fails only now and then may let the next run through. */
  private retry(trial: Trial): void {
    if (trial.isRetried)
      this.close(trial, this.step === 'restart' ? { status: 'undecided', doubt: 'unsteady' } : undefined);
    trial.isRetried = true;
  }

  private close(trial: Trial, outcome?: Outcome): void {
    trial.isClosed = true;
    // The step may have turned out to be unsound meanwhile.
    if (outcome && this.experiment.can(this.step))
      this.experiment.settle(trial.fault, { ...outcome, step: this.step });
  }
}
