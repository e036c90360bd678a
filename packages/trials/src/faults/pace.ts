/** With fewer results than this, nothing can be told. */
const FEWEST = 10;

/** Tells how long the rest of some faults will take. Survivors come last and take longest, so only the later half counts. */
export class Pace {
  private readonly seen = [{ atMs: 0, tried: 0 }];

  /** `atMs` is the time since the first trial began. */
  msFor(left: number, tried: number, atMs: number): number | undefined {
    if (tried > (this.seen.at(-1)?.tried ?? 0)) this.seen.push({ atMs, tried });
    const since = this.seen.findLast((one) => one.atMs <= atMs / 2 && one.tried <= tried - FEWEST);
    return since && (left * (atMs - since.atMs)) / (tried - since.tried);
  }
}
