import { createJobs, describeJob, lockRequestSchema, type Jobs } from '@codedecay/lock';
import { UsageError } from '@codedecay/core';
import { interruptible, log, print, type PrintOptions } from './output';

interface LockFlags extends PrintOptions {
  all?: boolean;
  path?: string[];
  class?: string[];
  selection?: string[];
  testPath: string[];
  testCommand?: string;
  intent?: string;
  timeoutSeconds?: number;
}

export function lock(flags: LockFlags): Promise<number> {
  const parsed = lockRequestSchema.safeParse({
    scope: { all: flags.all, paths: flags.path, classes: flags.class, selections: flags.selection },
    test_paths: flags.testPath,
    test_command: flags.testCommand,
    intent: flags.intent,
    timeout_seconds: flags.timeoutSeconds,
  });
  if (!parsed.success)
    throw new UsageError(
      parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('\n'),
    );
  return runJob(flags, (jobs) => jobs.lock(parsed.data));
}

export function verify(flags: PrintOptions, [baselineId = '']: string[]): Promise<number> {
  return runJob(flags, (jobs) => jobs.verify(baselineId));
}

function runJob(flags: PrintOptions, start: (jobs: Jobs) => { job_id: string }): Promise<number> {
  return interruptible(async (signal) => {
    const jobs = createJobs(flags.cwd, { onProgress: log });
    const { job_id } = start(jobs);
    signal.addEventListener('abort', () => jobs.cancel(job_id));
    const job = await jobs.status(job_id, Infinity);
    print(job, describeJob, flags);
    return job.state === 'completed' ? 0 : 1;
  });
}

export async function mcp({ cwd, repo = cwd }: { cwd: string; repo?: string }): Promise<number> {
  const { serve } = await import('@codedecay/mcp');
  await interruptible((signal) => serve(repo, signal));
  return 0;
}
