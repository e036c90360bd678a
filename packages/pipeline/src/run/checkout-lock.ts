import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LOCAL_FOLDER, releaseLock, UsageError, waitForLock, writeAtomically } from '@codedecay/core';

/** Set by a host that holds the lock already, for the task runner that it starts. */
export const LOCK_TOKEN = 'CODEDECAY_LOCK_TOKEN';
/** Set for the user's commands, so that a run which one of them starts does not wait for its own parent. */
export const PARENT_RUN = 'CODEDECAY_PARENT_RUN';

export interface LockOptions {
  /** The process whose end frees the lock. */
  pid?: number;
  log(message: string): void;
  signal?: AbortSignal;
}

const lockPath = (root: string) => join(root, LOCAL_FOLDER, 'lock.json');

/** One run at a time holds a checkout: two would overwrite each other's evidence, and poison the cache. */
export async function lockCheckout(
  root: string,
  id: string,
  { pid, log, signal }: LockOptions,
): Promise<void> {
  ignoreLocalFolder(root);
  await waitForLock(lockPath(root), id, {
    pid,
    signal,
    onWait(holder) {
      if (holder.id === process.env[PARENT_RUN]) {
        throw new UsageError(
          'A command in the CodeDecay config starts CodeDecay again, and would wait for itself. Take that call out.',
        );
      }
      log(`Another CodeDecay run (process ${holder.pid}) holds this checkout. Waiting for it to end.`);
    },
  });
}

export function unlockCheckout(root: string, id: string): void {
  releaseLock(lockPath(root), id);
}

/** Our files must never count as a change, even where nobody has run `init`. */
export function ignoreLocalFolder(folder: string): void {
  const path = join(folder, LOCAL_FOLDER, '.gitignore');
  if (!existsSync(path)) writeAtomically(path, '*\n');
}

export async function holdingCheckout<Result>(
  root: string,
  id: string,
  options: LockOptions,
  work: () => Promise<Result>,
): Promise<Result> {
  await lockCheckout(root, id, options);
  try {
    return await work();
  } finally {
    unlockCheckout(root, id);
  }
}
