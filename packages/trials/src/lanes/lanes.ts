import { realpathSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { lazy, memoize, withLock } from '@codedecay/core';
import pLimit from 'p-limit';
import { differencesOf, withEntry, type FolderEntry } from '../copy/tree';
import { startOf } from '../copy/copy';
import { clearAbandonedPlaces, privateFolder, takePlace } from '../copy/places';
import { Lane } from './lane';
import { markBusy } from './peers';
import { Room } from './room';
import { withResolvers } from './warm-runner';

export const POLL_MS = 10;
/** So many more runners than there are cores may stay warm, and idle. */
const SPARE_LANES = 2;

/** The copies of one workspace, of which as many are busy as there is room for. All checks of a process share them. */
export class Lanes {
  private readonly all: Lane[] = [];
  private readonly free: Lane[] = [];
  private readonly busy = new Set<Promise<unknown>>();
  private readonly early = new Map<string | undefined, Promise<void>>();
  private readonly closing = new AbortController();
  /** It ends the runners that are still starting when all work is done. */
  readonly signal = this.closing.signal;
  private readonly original = lazy(() => realpathSync(this.root));
  /** By a name: the work that takes turns under it. */
  readonly inTurn = memoize<string, ReturnType<typeof pLimit>>(() => pLimit(1));
  /** The suites whose tests a guard has found to share something. */
  readonly sharers = new Set<string>();
  /** How many wait for their first lane. */
  private waiting = 0;
  /** How many projects are being checked. */
  private projects = 0;
  private start?: FolderEntry;

  /** No copy is made before one is needed. `signal` ends the runners at once. */
  constructor(
    private readonly root: string,
    signal?: AbortSignal,
    private readonly room = new Room(),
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
    if (this.all.length > 0) await clearAbandonedPlaces();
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

  /**
   * Makes a lane ready for work that has yet to come, and then a second if there is still time. Nobody waits for
   * the first but that work, and nobody for the second.
   */
  prepare(key: string, hasTime: () => boolean, work: (lane: Lane) => Promise<void>): void {
    if (!this.hasRoom || this.hasFree(key)) return;
    // Whatever is wrong shows again, and is reported, when the work comes.
    const one = () => this.occupy(work).catch(() => {});
    const [started, first] = [performance.now(), one()];
    this.early.set(key, first);
    void first.then(async () => {
      // A run that is mostly its runner's start ends about now, and a second start would only be in the way.
      await delay((performance.now() - started) / 2, undefined, { ref: false });
      if (hasTime() && this.hasFree(key) && this.hasRoom && !this.signal.aborted) await one();
    });
  }

  /** A project keeps its core between two steps. Another's second runner would have to leave as soon as it was warm. */
  forProject(work: () => Promise<void>): Promise<void> {
    this.projects++;
    return work().finally(() => this.projects--);
  }

  /** Waits for a lane, and has it to itself. */
  async take<Result>(work: (lane: Lane) => Promise<Result>, key?: string): Promise<Result> {
    await this.early.get(key);
    const since = performance.now();
    while (this.isWorthWaiting(key, since)) await delay(POLL_MS);
    this.waiting++;
    while (!this.hasRoom) await delay(POLL_MS);
    this.waiting--;
    return this.occupy(work, key);
  }

  /** Takes a lane at once, also where there is no room. */
  async occupy<Result>(work: (lane: Lane) => Promise<Result>, key?: string): Promise<Result> {
    const rank = (lane: Lane) => (lane.isWarmFor(key) ? 0 : lane.warmth?.runner.isAlive ? 2 : 1);
    this.free.sort((a, b) => rank(a) - rank(b) || a.copy.place.localeCompare(b.copy.place));
    // Another suite's runner may be wanted again, and a copy costs less than its start.
    const isSpared =
      this.free.every((one) => rank(one) === 2) &&
      this.free.length + this.busy.size < availableParallelism() + SPARE_LANES;
    const found = isSpared ? undefined : this.free.shift();
    const { promise: held, resolve } = withResolvers<void>();
    const unmark = markBusy();
    this.busy.add(held);
    this.room.forget();
    let lane = found;
    try {
      lane ??= new Lane(await takePlace(), this.original(), (this.start ??= startOf(this.original())));
      if (!found) this.all.push(lane);
      return await work(lane);
    } finally {
      if (lane) this.free.push(lane);
      this.busy.delete(held);
      unmark();
      resolve();
    }
  }

  /** A busy lane that is warm may be free again sooner than a cold one would be ready. */
  private isWorthWaiting(key: string | undefined, since: number): boolean {
    const mayCome = ({ warmth }: Lane) => performance.now() - since < (warmth?.runner.readyMs ?? 0) / 2;
    return !this.hasFree(key) && this.warmFor(key).some(mayCome);
  }

  hasFree(key: string | undefined): boolean {
    return this.free.some((lane) => lane.isWarmFor(key));
  }

  /** Whether work that has gone on since this time should get a lane more. */
  isSpare(key: string | undefined, since: number): boolean {
    const taken = this.hasFree(key) ? this.busy.size : Math.max(this.busy.size, this.projects);
    return this.waiting === 0 && this.room.admits(taken) && !this.isWorthWaiting(key, since);
  }

  /** Someone waits for a lane, or more are busy than there is room for. */
  get isCrowded(): boolean {
    return this.waiting > 0 || this.room.isOverfull(this.busy.size);
  }

  /** Those whose runners are warm under a key, busy or not. */
  warmFor(key: string | undefined): Lane[] {
    return this.all.filter((lane) => lane.isWarmFor(key));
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
    return this.room.admits(this.busy.size);
  }
}
