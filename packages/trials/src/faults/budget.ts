/** The time after which one check begins no further trial. It passes only while the check has a lane. */
export class Budget {
  private spentMs = 0;
  private lanes = 0;
  private since = 0;
  private hasResult = false;

  constructor(
    private readonly totalMs: number,
    private readonly signal?: AbortSignal,
  ) {}

  /** A run that has decided nothing goes on, since the next would otherwise get no further. */
  get isOver(): boolean {
    if (this.signal?.aborted) return true;
    const runningMs = this.lanes > 0 ? performance.now() - this.since : 0;
    return this.hasResult && this.spentMs + runningMs > this.totalMs;
  }

  async charge<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.lanes++ === 0) this.since = performance.now();
    try {
      return await work();
    } finally {
      if (--this.lanes === 0) this.spentMs += performance.now() - this.since;
    }
  }

  noteResult(): void {
    this.hasResult = true;
  }
}
