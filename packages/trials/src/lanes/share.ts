import { setTimeout as delay } from 'node:timers/promises';
import type { Lane } from './lane';
import { POLL_MS, type Lanes } from './lanes';

/** A long job asks `mustLeave` now and then. What it leaves undone, `next` gives again. */
export type Job = (lane: Lane, mustLeave: () => boolean) => Promise<void>;

export interface Work {
  /** A lane whose runner is warm under this key is taken first. */
  key?: string;
  /** How many lanes it has use for just now, with those that run its jobs. */
  demand(): number;
  /** Makes a lane ready. Where the other lanes finish first, nobody waits for it. */
  prepare?(lane: Lane, hasRivals: boolean): Promise<unknown>;
  /** The work ends when there is no next job and none is running. */
  next(): Job | undefined;
}

/** Does some work on one lane, and on more while it has use for them and no other work is without one. */
export async function share(lanes: Lanes, { key, demand, prepare, next }: Work): Promise<void> {
  const errors: unknown[] = [];
  let [preparing, ready, running, isDone] = [1, 0, 0, false];
  let since: number | undefined;

  async function join(lane: Lane): Promise<void> {
    since ??= performance.now();
    const hasRivals = lanes.warmFor(key).some((other) => other !== lane);
    if (!isDone) await prepare?.(lane, hasRivals);
    preparing--;
    ready++;

    let hasLeft = false;
    // The last lane stays, so that every work goes on.
    function leaves(isDue: boolean): boolean {
      if (isDue && !hasLeft && ready > 1) [hasLeft, ready] = [true, ready - 1];
      return hasLeft;
    }
    const mustLeave = () => leaves(lanes.isCrowded);
    do {
      const job = errors.length === 0 && !isDone ? next() : undefined;
      isDone ||= !job && running === 0;
      running += Number(job !== undefined);
      if (job) await job(lane, mustLeave).finally(() => running--);
      else if (!isDone && !leaves(ready > demand())) await delay(POLL_MS);
    } while (!isDone && !mustLeave());
  }

  // A warm lane does not wait for a cold one to get ready.
  const wantsMore = () => ready + (lanes.hasFree(key) ? 0 : preparing) < demand();
  const fail = (error: unknown) => void errors.push(error);
  lanes.take(join, key).catch(fail);
  while (!isDone && !(errors.length > 0 && running === 0)) {
    if (errors.length === 0 && since && lanes.isSpare(key, since) && wantsMore()) {
      preparing++;
      lanes.occupy(join, key).catch(fail);
    }
    await delay(POLL_MS);
  }
  isDone = true;
  if (errors.length > 0) throw errors[0];
}
