import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf, releaseLock, tryLock, UsageError } from '@codedecay/core';
import { Lanes, recheckGaps, type Brief, type Recheck } from '@codedecay/pipeline';
import { checkChange } from './check-change';
import { openCheckout } from './checkout';
import { lockBehavior, type LockResult } from './lock';
import { Refusal, type LockRequest } from './request';
import type { CommandEvidence, JobContext } from './session';
import { verifyBehavior, type VerifyResult } from './verify';

const KEPT_JOBS = 100;

export interface Job {
  job_id: string;
  kind: 'lock' | 'verify' | 'check' | 'recheck';
  state: 'running' | 'completed' | 'blocked' | 'failed' | 'cancelled';
  progress: string;
  /** Each command that has run so far. */
  evidence: CommandEvidence[];
  /** On a lock job: whether there is a baseline. */
  ready_to_edit?: boolean;
  /** On a verify job: whether every locked test passed again. */
  verified?: boolean;
  result?: Result | { reasons: string[] };
}

type Result = LockResult | VerifyResult | Brief | Recheck;

/** The field that says whether a job of the lock has shown what it was to show. */
const FLAGS: Partial<Record<Job['kind'], string>> = { lock: 'ready_to_edit', verify: 'verified' };

export type Jobs = ReturnType<typeof createJobs>;

/** The jobs of one process on one checkout. Other processes are kept out by a lock in git's folder. */
export function createJobs(cwd: string, { onProgress }: { onProgress?(message: string): void } = {}) {
  const jobs = new Map<string, { job: Job; controller: AbortController; ended: Promise<void> }>();

  // The engine stays warm from one job to the next.
  let lanes: Lanes | undefined;
  const lanesOf = (root: string) => (lanes ??= new Lanes(root));

  function start(kind: Job['kind'], work: (context: JobContext) => Promise<Result>): Job {
    const checkout = openCheckout(cwd);
    const flag = FLAGS[kind];
    const job: Job = {
      job_id: randomUUID(),
      kind,
      state: 'running',
      progress: 'Starting.',
      evidence: [],
      ...(flag && { [flag]: false }),
    };
    const controller = new AbortController();
    const context: JobContext = {
      ...checkout,
      signal: controller.signal,
      record: (evidence) => job.evidence.push(evidence),
      progress(message) {
        job.progress = message;
        onProgress?.(message);
      },
    };

    const ended = alone(context, job.job_id, work).then(
      (result) => {
        const isProven = !flag || !('reasons' in result) || result.reasons.length === 0;
        const isRefused = kind === 'lock' || ('is_blocked' in result && result.is_blocked);
        Object.assign(job, {
          state: isProven ? 'completed' : isRefused ? 'blocked' : 'failed',
          progress: 'Done.',
          ...(flag && { [flag]: isProven }),
          result,
        });
      },
      (error) => {
        const state = controller.signal.aborted
          ? 'cancelled'
          : error instanceof Refusal || error instanceof UsageError
            ? 'blocked'
            : 'failed';
        const reasons =
          state === 'cancelled'
            ? ['The job was cancelled.']
            : error instanceof Refusal
              ? error.reasons
              : [messageOf(error)];
        Object.assign(job, { state, progress: 'Stopped.', result: { reasons } });
      },
    );
    jobs.set(job.job_id, { job, controller, ended });
    const oldest = [...jobs.values()].find((entry) => entry.job.state !== 'running');
    if (jobs.size > KEPT_JOBS && oldest) jobs.delete(oldest.job.job_id);
    return structuredClone(job);
  }

  function find(id: string) {
    const entry = jobs.get(id);
    if (!entry)
      throw new UsageError(
        `There is no job "${id}". Only this server's newest ${KEPT_JOBS} jobs are kept; baselines outlive them.`,
      );
    return entry;
  }

  return {
    lock: (request: LockRequest) => start('lock', (context) => lockBehavior(request, context)),
    verify: (baselineId: string) => start('verify', (context) => verifyBehavior(baselineId, context)),
    check: (base?: string, paths?: string[]) =>
      start('check', (context) => checkChange({ base, paths }, context, lanesOf(context.root))),
    recheck: (gap: string, testFiles?: string[]) =>
      start('recheck', async ({ root, signal }) => {
        const gaps = await recheckGaps(gap, { cwd: root, testFiles, signal, lanes: lanesOf(root) });
        // Of a file's gaps, the first that is still open.
        return (gaps.find(({ closed }) => !closed) ?? gaps[0]) as Recheck;
      }),

    /** Waits until the job ends or the time is up. Giving up on waiting cancels nothing. */
    async status(id: string, waitSeconds: number): Promise<Job> {
      const { job, ended } = find(id);
      const waited = new AbortController();
      await Promise.race([
        ended,
        ...(Number.isFinite(waitSeconds)
          ? [delay(waitSeconds * 1000, undefined, { signal: waited.signal })]
          : []),
      ]);
      waited.abort();
      return structuredClone(job);
    },

    cancel(id: string): Job {
      const { job, controller } = find(id);
      if (job.state === 'running') controller.abort();
      return structuredClone(job);
    },

    /** Cancels what is running, and waits until its processes have ended. */
    async close(): Promise<void> {
      for (const { controller } of jobs.values()) controller.abort();
      await Promise.all([...jobs.values()].map(({ ended }) => ended));
      await lanes?.close();
    },
  };
}

async function alone<Result>(
  context: JobContext,
  id: string,
  work: (context: JobContext) => Promise<Result>,
): Promise<Result> {
  const path = join(context.store, 'job.json');
  const holder = await tryLock(path, id);
  if (holder)
    throw new Refusal(
      `The job ${holder.id} (process ${holder.pid}) is running in this checkout. Wait for it to end, or cancel it.`,
    );
  try {
    return await work(context);
  } finally {
    releaseLock(path, id);
  }
}
