import { realpathSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { lazy, withLock } from '@codedecay/core';
import { differencesOf, withEntry, type FolderEntry } from '../copy/tree';
import { startOf } from '../copy/copy';
import { privateFolder, takePlace } from '../copy/places';
import { Lane } from './lane';
import { withResolvers } from './warm-runner';

export type Job = (lane: Lane) => Promise<void>;

export interface Work {
  /** A lane whose runner is warm under this key is taken first. */
  key?: string;
  /** How many lanes it has use for. */
  most: number;
  /** Makes a lane ready. Where the other lanes finish first, nobody waits for it. */
  prepare?(lane: Lane, isExtra: boolean): Promise<unknown>;
  /** The work ends when there is no next job and none is running. */
  next(): Job | undefined;
}

const POLL_MS = 10;
/** So many more runners than there are cores may stay warm, and idle. */
const SPARE_LANES = 2;

/** The copies of one workspace, of which one for each core is busy at a time. All checks of a process share them. */
export class Lanes {
  private readonly free: Lane[] = [];
  private readonly busy = new Set<Promise<unknown>>();
  private readonly early = new Map<string | undefined, Promise<void>>();
  private readonly closing = new AbortController();
  /** It ends the runners that are still starting when all work is done. */
  readonly signal = this.closing.signal;
  private readonly original = lazy(() => realpathSync(this.root));
  private start?: FolderEntry;

  /** No copy is made before one is needed. `signal` ends the runners at once. */
  constructor(
    private readonly root: string,
    signal?: AbortSignal,
  ) {
    signal?.addEventListener('abort', () => this.closing.abort(), { signal: this.signal });
  }

  static async use<Result>(
    root: string,
    work: (lanes: Lanes) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    const lanes = new Lanes(root, signal);
    try {
      return await work(lanes);
    } finally {
      await lanes.close();
    }
  }

  /** Leaves no copy and no runner. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled(this.busy);
    await Promise.all(this.free.splice(0).map((lane) => lane.close()));
  }

  /** Brings the copies up to date with the workspace. No other work may begin meanwhile. */
  async refresh(): Promise<void> {
    while (this.busy.size > 0) await Promise.allSettled(this.busy);
    if (!this.start) return;
    const differences = differencesOf(this.start, startOf(this.original()));
    // The entries that are alike stay the same objects, which is how a copy knows what it holds already.
    const start = differences.reduce((tree, { path, after }) => withEntry(tree, path, after), this.start);
    this.start = start;
    await Promise.all(this.free.map((lane) => lane.follow(start, differences)));
  }

  /** Makes a lane ready for work that has yet to come. Nobody waits for it but that work. */
  prepare(key: string, work: (lane: Lane) => Promise<void>): void {
    // Whatever is wrong shows again, and is reported, when the work comes.
    const isWarm = this.free.some(({ warmth }) => warmth?.key === key && warmth.runner.isAlive);
    if (this.hasRoom && !isWarm)
      this.early.set(
        key,
        this.take(work, key).catch(() => {}),
      );
  }

  /** Waits for a lane, and has it to itself. */
  async take<Result>(work: (lane: Lane) => Promise<Result>, key?: string): Promise<Result> {
    while (!this.hasRoom) await Promise.race(this.busy);
    const rank = ({ warmth }: Lane) => (!warmth?.runner.isAlive ? 1 : warmth.key === key ? 0 : 2);
    this.free.sort((a, b) => rank(a) - rank(b) || a.copy.place.localeCompare(b.copy.place));
    // Another suite's runner may be wanted again, and a copy costs less than its start.
    const isSpared =
      this.free.every((one) => rank(one) === 2) &&
      this.free.length + this.busy.size < availableParallelism() + SPARE_LANES;
    const found = isSpared ? undefined : this.free.shift();
    const { promise: held, resolve } = withResolvers<void>();
    this.busy.add(held);
    let lane = found;
    try {
      lane ??= new Lane(await takePlace(), this.original(), (this.start ??= startOf(this.original())));
      return await work(lane);
    } finally {
      if (lane) this.free.push(lane);
      this.busy.delete(held);
      resolve();
    }
  }

  /** Does some work on one lane, and on more whenever they are free. */
  async share({ key, most, prepare, next }: Work): Promise<void> {
    await this.early.get(key);
    const errors: unknown[] = [];
    let [joined, running, isDone] = [0, 0, false];
    let prepared = 0;
    const join = async (lane: Lane) => {
      if (!isDone) await prepare?.(lane, prepared++ > 0);
      while (!isDone) {
        const job = errors.length === 0 ? next() : undefined;
        isDone = !job && running === 0;
        running += Number(job !== undefined);
        if (job) await job(lane).finally(() => running--);
        else if (!isDone) await delay(POLL_MS);
      }
    };
    while (!isDone && !(errors.length > 0 && running === 0)) {
      if (joined < most && (joined === 0 || this.hasRoom)) {
        joined++;
        this.take(join, key).catch((error: unknown) => errors.push(error));
      } else await delay(POLL_MS);
    }
    isDone = true;
    if (errors.length > 0) throw errors[0];
  }

  /** For tests that take a fixed port or share a server: no other such work runs on this machine meanwhile. */
  alone<Result>(
    signal: AbortSignal | undefined,
    work: () => Promise<Result>,
    key?: () => string,
  ): Promise<Result> {
    // A global set-up may hold the port for as long as its runner lives.
    const stop = () =>
      Promise.all(this.free.map(async ({ warmth }) => key && warmth?.key === key() && warmth.runner.stop()));
    return withLock(join(privateFolder(), 'alone.json'), { signal }, () => work().finally(stop));
  }

  private get hasRoom(): boolean {
    return this.busy.size < availableParallelism();
  }
}
