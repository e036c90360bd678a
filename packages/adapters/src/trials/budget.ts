import { CheckFailure } from '@codedecay/core';
import type { Outcome } from './fault';

/** The time that one check may spend on its faults. */
export class Budget {
  private readonly started = performance.now();
  readonly totalMs: number;
  /** It is the check's time limit, and to reach that is a failure. */
  readonly isHard: boolean;

  constructor(budgetMs: number | undefined, timeoutMs: number) {
    this.totalMs = Math.min(budgetMs ?? Infinity, timeoutMs);
    this.isHard = this.totalMs !== budgetMs;
  }

  /** Names the key of this adapter that would have given more time. */
  failure(what: string, adapter: string): CheckFailure {
    const key = this.isHard ? 'timeoutMs' : 'budgetMs';
    return new CheckFailure(
      'timeout',
      `${what} in ${this.totalMs} ms. Raise ${key} for ${adapter}.`,
      'timed_out',
    );
  }

  get leftMs(): number {
    return Math.max(0, Math.round(this.totalMs - (performance.now() - this.started)));
  }
}

/** Ends the work on a fault that the budget has no room for. */
export class OutOfTime extends Error {
  override name = 'OutOfTime';
}

/** What becomes of a fault whose trial has thrown. */
export function outOfTime(error: unknown): Outcome {
  if (error instanceof OutOfTime) return { status: 'undecided', doubt: 'budget' };
  throw error;
}
