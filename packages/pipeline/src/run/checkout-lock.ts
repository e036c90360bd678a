import { join } from 'node:path';
import { LOCAL_FOLDER, releaseLock, UsageError, waitForLock } from '@codedecay/core';
import { PARENT_RUN } from '../plan/run-plan';
import { ignoreLocalFolder } from '../workspace/local-folder';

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
