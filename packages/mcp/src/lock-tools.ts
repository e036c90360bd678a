import { describeJob, lockRequestSchema, type Jobs } from '@codedecay/lock';
import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { READS_ONLY, reply, RUNS_COMMANDS } from './reply';

const job_id = z.string().describe('From the tool that started the job.');

export function registerLockTools(server: McpServer, jobs: Jobs): void {
  server.registerTool(
    'lock_behavior',
    {
      description:
        "Call this BEFORE editing. It runs the tests that pin today's behaviour of a scope, and records them as a baseline. It returns a job_id at once: poll get_job_status, leave the checkout alone meanwhile, and edit only when ready_to_edit is true. Lock more before you widen the scope, and never lock again to bless a regression.",
      inputSchema: lockRequestSchema,
      annotations: RUNS_COMMANDS,
    },
    (request) => reply(() => jobs.lock(request), describeJob),
  );
  server.registerTool(
    'get_job_status',
    {
      description:
        'Waits up to wait_seconds for a job, and returns its state: running, completed, blocked, failed or cancelled. Poll until it is not running; a poll that returns cancels nothing. A lock gives ready_to_edit and result.baseline_id, or the lines and mutants that still need a test. A verification gives verified, and under unproven the edited lines that no locked test runs. check_change gives result.gaps, and recheck_gap result.closed.',
      inputSchema: z.object({ job_id, wait_seconds: z.number().min(0).max(30).default(10) }),
      annotations: READS_ONLY,
    },
    (input) => reply(() => jobs.status(input.job_id, input.wait_seconds), describeJob),
  );
  server.registerTool(
    'verify_behavior',
    {
      description:
        'Call this AFTER editing. It reruns exactly the locked tests, and refuses if they, or what runs them, changed. It returns a job_id at once: poll get_job_status. If a test fails, mend the code and keep the test; if behaviour is meant to change, review the old expectations with the user.',
      inputSchema: z.object({ baseline_id: z.string().describe('result.baseline_id of a completed lock.') }),
      annotations: RUNS_COMMANDS,
    },
    (input) => reply(() => jobs.verify(input.baseline_id), describeJob),
  );
  server.registerTool(
    'cancel_job',
    {
      description:
        'Asks a job to end its processes. The working tree stays as it is. Poll get_job_status until the state is cancelled.',
      inputSchema: z.object({ job_id }),
      annotations: { ...RUNS_COMMANDS, idempotentHint: true },
    },
    (input) => reply(() => jobs.cancel(input.job_id), describeJob),
  );
}
