/** The time after which one check begins no further trial. */
export class Budget {
  private readonly started = performance.now();
  private hasResult = false;

  constructor(
    private readonly totalMs: number,
    private readonly signal?: AbortSignal,
  ) {}

  /** A run that has decided nothing goes on, since the next would otherwise get no further. */
  get isOver(): boolean {
    if (this.signal?.aborted) return true;
    return this.hasResult && performance.now() - this.started > this.totalMs;
  }

  noteResult(): void {
    this.hasResult = true;
  }
}
