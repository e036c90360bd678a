import type { Pass, ReloadRequest } from '@codedecay/suites';
import type { Fault } from '../faults/fault';
import { valuesOf } from '../hook/events';
import type { Experiment } from './experiment';
import { isFailure, isSmall, type Passes, type Reload } from './passes';
import { OUTSIDE_TESTS, type Reach } from './reach';
import { Suspicion } from './suspicion';
import type { TestProcess } from './test-process';

/** One worker with its test files. Each try tells whether the worker can go on. */
export class Session {
  readonly state: TestProcess;
  private readonly first: Pass;
  /** The last fault that has failed no test. */
  private passed?: Fault;

  constructor(
    private readonly experiment: Experiment,
    private readonly reach: Reach,
    private readonly passes: Passes,
  ) {
    this.state = passes.state;
    this.first = passes.first;
  }

  /** Repeats a failed control, before any fault has run in this worker. Where it passes, that fault alone is to blame. */
  async explainControl(): Promise<boolean> {
    const { experiment, passes, state } = this;
    const { fault, request } = state.failedControl ?? {};
    state.failedControl = undefined;
    if (!fault || !request) return true;
    const control = (await passes.goTo(passes.stopFor(fault)))
      ? await passes.run(undefined, request)
      : 'ended';
    if (typeof control !== 'string' && !isFailure(control)) return true;
    const failed = typeof control === 'string' ? state.files : passes.failedIn(control);
    const isPart = request.only !== undefined || passes.stop > 0;
    const leavesOthers = failed.length < state.files.length;
    if (isPart || leavesOthers) state.tried.delete(fault);
    if (!isPart && (leavesOthers || state.controlMs === undefined))
      experiment.fall(failed, 'the tests fail when their file is loaded again');
    state.needsAll ||= isPart || !leavesOthers;
    return false;
  }

  /** With `onAllTests`, a fault that passes the tests which run it goes on to the rest of the file. */
  async trySwitch(fault: Fault, onAllTests: boolean): Promise<boolean> {
    const { experiment, passes, state } = this;
    if (!(await passes.goTo(passes.stopFor(fault)))) return false;
    const reaching = passes.testsOf(fault);
    if (state.needsAll || reaching.includes(OUTSIDE_TESTS)) return this.tryOn(fault, undefined);
    const expected = reaching.filter((at) => passes.tests[at] && fault.isExpectedOf?.(passes.tests[at]));
    const isFit = expected.length === 0 || (await this.tryOn(fault, expected, { isPart: true }));
    if (!isFit || experiment.outcomes.has(fault)) return isFit;
    if (state.sharesState)
      return this.tryOn(fault, undefined, { last: onAllTests ? undefined : Math.max(...reaching) });
    if (!(await this.tryOn(fault, reaching))) return false;
    const needsRest = onAllTests && this.passed === fault && !state.passedAll.has(fault);
    return !needsRest || this.tryOn(fault, undefined);
  }

  /** Where the switches cannot tell, each file runs alone to show which of these faults it reaches. */
  async placeInFiles(faults: Fault[]): Promise<void> {
    const { passes, reach, state } = this;
    const isMet = (fault: Fault) => state.files.some((file) => reach.testsIn(file, fault));
    if (!this.first.isBlind || state.files.length === 1 || !faults.some(isMet)) return;
    state.isPlaced = true;
    const hits = new Map<string, Set<string>>();
    for (const file of state.files) {
      const pass = await passes.run(undefined, { only: passes.testsIn((one) => one === file) });
      if (typeof pass === 'string') return;
      hits.set(file, new Set(valuesOf(pass.events, 'reach')));
    }
    reach.narrow(hits);
  }

  private async tryOn(
    fault: Fault,
    only: number[] | undefined,
    { isPart = false, last }: { isPart?: boolean; last?: number } = {},
  ): Promise<boolean> {
    const pass = await this.passes.run(fault, { only, last, ...this.shortLimits() });
    if (typeof pass === 'string') return false;
    if (isFailure(pass))
      return new Suspicion(this.experiment, this.reach, this.passes, fault, pass).check(only, isPart);
    if (!isPart) this.notePassed(fault, pass);
    return isSmall(pass, this.first);
  }

  /** A loop or a wait that outlasts these is only a suspect. The repeat decides. */
  private shortLimits(): ReloadRequest {
    const { state, first } = this;
    const limitOf = (usualMs = 0) => Math.ceil(2 * usualMs + state.waitMs);
    if (state.sharesState)
      return {
        limitMs: limitOf(first.durationMs),
        limitsMs: first.tests.map(({ spentMs }) => limitOf(spentMs)),
      };
    const limitMs = 2 * (state.controlMs ?? first.durationMs) + 100;
    return { limitMs, testLimitMs: this.passes.testLimitIn(state.files[0]) };
  }

  private notePassed(fault: Fault, pass: Reload): void {
    const { passes, state, first } = this;
    this.passed = fault;
    const hasRunAll = statusesOf(pass, passes.stop) === statusesOf(first, passes.stop);
    if (hasRunAll && pass.reachedBy.length > 0) state.passedAll.add(fault);
  }
}

function statusesOf({ tests, isBroken }: Pass, from = 0): string {
  return String([isBroken, ...tests.slice(from).map(({ status }) => status)]);
}
