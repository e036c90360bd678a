import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isRunning, startTimeOf } from './liveness';
import { readJsonIfValid, writeAtomically } from '../files/io';

/** A lock belongs to a process, which may be another than the one that took it, and ends with it. */
export interface LockHolder {
  id: string;
  pid: number;
  startTime?: string;
}

/** The holder of a lock, if it is still running. */
export function lockHolder(path: string): LockHolder | undefined {
  const holder = readJsonIfValid<LockHolder>(path);
  return holder && isRunning(holder.pid, holder.startTime) ? holder : undefined;
}

/** Takes the lock and returns nothing, or returns the running holder that is in the way. */
export async function tryLock(path: string, id: string, pid = process.pid): Promise<LockHolder | undefined> {
  mkdirSync(dirname(path), { recursive: true });
  // Loaded late: building the project graph imports this module, and takes no lock.
  const { default: lockfile } = await import('proper-lockfile');
  // Without the mutex, two runs could both find a dead holder and both take over.
  const leave = await lockfile.lock(path, {
    realpath: false,
    stale: 5000,
    retries: { retries: 300, minTimeout: 10, maxTimeout: 100 },
  });
  try {
    const holder = lockHolder(path);
    if (holder && holder.id !== id) return holder;
    if (!holder) writeAtomically(path, JSON.stringify({ id, pid, startTime: startTimeOf(pid) }));
    return undefined;
  } finally {
    await leave();
  }
}

export interface WaitOptions {
  pid?: number;
  /** Called once for each holder that has to be waited for. It may throw to give up. */
  onWait?: (holder: LockHolder) => void;
  signal?: AbortSignal;
}

export async function waitForLock(path: string, id: string, options: WaitOptions = {}): Promise<void> {
  let announced: string | undefined;
  for (let holder; (holder = await tryLock(path, id, options.pid)); announced = holder.id) {
    if (holder.id !== announced) options.onWait?.(holder);
    await delay(50, undefined, { signal: options.signal });
  }
}

export function releaseLock(path: string, id: string): void {
  if (readJsonIfValid<LockHolder>(path)?.id === id) rmSync(path, { force: true });
}

/** Does some work while it holds a lock that is its own. */
export async function withLock<Result>(
  path: string,
  options: WaitOptions,
  work: () => Promise<Result>,
): Promise<Result> {
  const id = randomUUID();
  await waitForLock(path, id, options);
  try {
    return await work();
  } finally {
    releaseLock(path, id);
  }
}
