import type { Pass, ReloadRequest } from '@codedecay/suites';
import { withMaskedName } from '../context';
import { keyOfTest, type Fault, type TestName } from '../faults/fault';
import type { Silence } from '../lanes/warm-runner';
import { talksToOthers } from '../trace/trace';
import type { Experiment } from './experiment';
import { isFailure, isSmall, type Passes, type Reload } from './passes';
import type { Reach } from './reach';

/** A loop may run this much longer than its tests do with no fault. */
const LOOP_MS = 2000;
/** A test that has been cut short may wait this much more while its worker is watched. */
const WATCH_MS = 800;

/** A reload that has failed with a fault. A kill also takes a control that passes, and the same failure again. */
export class Suspicion {
  constructor(
    private readonly experiment: Experiment,
    private readonly reach: Reach,
    private readonly passes: Passes,
    private readonly fault: Fault,
    private readonly failure: Reload,
  ) {}

  /**
   * `only` are the tests of the failed reload. With `isPart`, the kill is to be theirs alone. Otherwise one of the
   * two failures has all earlier tests before it, as in the suite's own command. Tells whether the worker can go on.
   */
  async check(only: number[] | undefined, isPart: boolean): Promise<boolean> {
    const { experiment, passes, fault, failure } = this;
    const [{ state }, last] = [passes, failure.failedAt];
    if (!isPart && passes.leavesOutBefore(last)) return isSmall(failure, passes.first);
    // Here the earlier tests are many, and most tests need none of them to fail again.
    if (state.sharesState && !only) {
      const alone = last === undefined ? [] : [last];
      const control = await passes.run(undefined, { only: alone });
      if (typeof control === 'string') return false;
      if (!isFailure(control)) {
        const isFit = await this.repeat(control, alone);
        if (!isFit || experiment.outcomes.has(fault) || failure.isEndless) return isFit;
      }
    }

    const control = await passes.run(undefined, { only, last });
    if (typeof control === 'string' || isFailure(control)) {
      state.failedControl = { fault, request: { only, last } };
      return false;
    }
    if (control.voidsEarlier) {
      state.tried.delete(fault);
      return true;
    }
    state.controlMs = Math.max(control.durationMs, 0.9 * (state.controlMs ?? 0));
    return this.repeat(control, isPart ? only : undefined, { isExact: !only });
  }

  /** Settles the fault if these tests, or all, fail in the same way. With `isExact`, they are those that failed. */
  private async repeat(
    control: Reload,
    only: number[] | undefined,
    { isExact = false } = {},
  ): Promise<boolean> {
    const { experiment, passes, fault, failure } = this;
    const [{ state, first }, last] = [passes, failure.failedAt];
    const killer = this.killerIn(control);
    if (!killer || failure.reachedBy.length === 0 || failure.isRefused) return isSmall(control, first);

    const limitMs = (state.sharesState ? 2 * control.durationMs : first.durationMs) + LOOP_MS;
    const testLimitMs = passes.testLimitIn(killer.file);
    const spentMs = (only && failure.tests[last ?? NaN]?.spentMs) ?? failure.durationMs;
    // Switches can make a loop twenty times slower, so a failure that has taken long repeats without the others.
    const isSlow = failure.isEndless || spentMs >= control.durationMs + 2 * testLimitMs;
    // That pass loads all anew, and so starts at no stop.
    if (isSlow && !only && !(await passes.goTo(0))) return false;
    const repeat = await (isSlow
      ? passes.runBare(fault, { only, last, limitMs })
      : this.runPatiently({ only, last, limitMs }, testLimitMs));
    if (typeof repeat === 'string') return false;

    if (!isFailure(repeat)) {
      if (failure.isCut) state.waitMs = Math.min(2 * state.waitMs, first.durationMs + LOOP_MS);
      else if (!failure.isEndless && isExact) experiment.suspects.add(keyOfTest(killer));
    }
    // It has met all switches, which the suite's own build keeps. So plain text decides.
    if (repeat.isEndless && (!isSlow || experiment.hasSteps))
      experiment.handedOn.set(fault, { files: state.files });
    // Its control has had the tests before the stop, and may have needed them.
    const lacksControl = isSlow && passes.stop > 0 && !repeat.isEndless;
    const isSame = isFailure(repeat) && repeat.failedAt === last && repeat.reachedBy.length > 0;
    const isSound = !repeat.isRefused && !lacksControl && experiment.history.isSteady(killer);
    const isShown = isSame && isSound && !experiment.handedOn.has(fault) && (await passes.repeats(fault));
    if (typeof isShown === 'string') return false;
    // Plain text would have to sit out the limit of a hang.
    if (isShown && !repeat.isEndless && !repeat.isStuck && this.mayMeetLeftovers())
      experiment.handedOn.set(fault, { files: state.files, failed: killer });
    else if (isShown)
      experiment.settle(
        fault,
        repeat.isEndless
          ? { status: 'timeout', step: 'reload' }
          : { status: 'killed', killers: [killer], step: 'reload' },
      );
    return isSmall(repeat, first);
  }

  /**
   * Code that a real run meets once is met again by a reload. A package or a listener may still hold the first
   * pass's constant, or the entry that a call was to clear. A test then fails although the real edit passes.
   */
  private mayMeetLeftovers(): boolean {
    const { reach, passes, fault } = this;
    return !passes.first.startsAnew && reach.lasting.has(fault) && passes.testsOf(fault).length === 1;
  }

  /** The failed test, if it has passed in its control. A failure outside the tests is a file's. */
  private killerIn(control: Pass): TestName | undefined {
    const { experiment, passes, reach, fault } = this;
    const [{ files }, at] = [passes.state, this.failure.failedAt];
    if (at === undefined) {
      const file = reach.seenFor(fault).find((one) => files.includes(one));
      return file ? { name: file, file } : undefined;
    }
    const [test, file] = [control.tests[at], passes.tests[at]?.file ?? files[0]];
    return test?.status === 'passed'
      ? withMaskedName(experiment.tester.context, { name: test.name, file })
      : undefined;
  }

  /** Nobody sits out the full limit of a test that was cut short, if nothing can wake it. */
  private async runPatiently(request: ReloadRequest, cutAtMs: number): Promise<Reload | Silence> {
    const { passes, fault } = this;
    if (this.failure.isCut && !passes.state.hearsOthers) {
      const pass = await passes.run(fault, {
        ...request,
        testLimitMs: cutAtMs + WATCH_MS,
        watchesWaits: true,
      });
      if (typeof pass === 'string' || !pass.isCut || (pass.isStuck && !talksToOthers(pass.events)))
        return pass;
    }
    return passes.run(fault, request);
  }
}
