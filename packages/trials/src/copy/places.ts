import { randomUUID } from 'node:crypto';
import { chmodSync, lstatSync, mkdirSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CheckFailure, hasCode, lockHolder, releaseLock, tryLock } from '@codedecay/core';

/** A folder that one copy has to itself. The same numbers come again, so that compilers' caches hit. */
export interface Place {
  path: string;
  release(): void;
}

/** The folder that holds this user's places and caches, and that nobody else can read. */
export function privateFolder(): string {
  const user = process.getuid?.();
  const path = join(realpathSync(tmpdir()), `codedecay-${user ?? 'trials'}`);
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const stats = lstatSync(path);
  if (!stats.isDirectory() || (user !== undefined && stats.uid !== user))
    throw new CheckFailure(
      'internal-error',
      `${path} is not a folder of yours. Remove it, or set TMPDIR to another folder.`,
    );
  chmodSync(path, 0o700);
  return path;
}

/** Compilers' caches, which outlast a run. */
export function cacheFolder(): string {
  return join(privateFolder(), 'cache');
}

export async function takePlace(): Promise<Place> {
  const [folder, id] = [privateFolder(), randomUUID()];
  let number = 0;
  while (await tryLock(join(folder, `${number}.json`), id)) number++;

  const path = join(folder, String(number));
  const release = () => {
    process.off('exit', release);
    remove(path);
    releaseLock(`${path}.json`, id);
  };
  process.setMaxListeners(process.getMaxListeners() + 1).on('exit', release);
  // A run that was killed has left its copy.
  remove(path);
  mkdirSync(path);
  return { path, release };
}

/** A process that was killed has left its copies, as a task does when its task runner is interrupted. */
export async function clearAbandonedPlaces(): Promise<void> {
  const [folder, id] = [privateFolder(), randomUUID()];
  for (const name of readdirSync(folder).filter((one) => /^\d+$/.test(one))) {
    const lock = join(folder, `${name}.json`);
    if (lockHolder(lock) || (await tryLock(lock, id))) continue;
    remove(join(folder, name));
    releaseLock(lock, id);
  }
}

/** Removes a path without following a link, even where tests have left a folder that is closed to writing. */
export function remove(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM', 'ENOTEMPTY') || !lstatSync(path).isDirectory()) throw error;
    chmodSync(path, 0o700);
    for (const name of readdirSync(path)) remove(join(path, name));
    rmSync(path, { recursive: true });
  }
}
