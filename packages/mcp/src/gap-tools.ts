import { describeJob, type Jobs } from '@codedecay/lock';
import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { reply, RUNS_COMMANDS } from './reply';

export function registerGapTools(server: McpServer, jobs: Jobs): void {
  server.registerTool(
    'check_change',
    {
      description:
        'Call this after you edit code. It runs the configured checks on the working tree, and lists the gaps: changed code that could be wrong without a test failing. It returns a job_id at once: poll get_job_status, and leave the checkout alone meanwhile.',
      inputSchema: z.object({
        base: z
          .string()
          .optional()
          .describe(
            "The branch or commit that the change starts from. By default, the repository's default branch.",
          ),
        paths: z
          .array(z.string())
          .optional()
          .describe(
            'Only the gaps in these files or folders, which is quicker. Leave it out for the last call.',
          ),
      }),
      annotations: RUNS_COMMANDS,
    },
    ({ base, paths }) => reply(() => jobs.check(base, paths), describeJob),
  );
  server.registerTool(
    'recheck_gap',
    {
      description:
        'Call this after you add a test for one gap of check_change. It runs only that test file, on your code and on the faults of that gap, and says whether the gap is closed. It returns a job_id at once: poll get_job_status. Call check_change once more at the end.',
      inputSchema: z.object({
        gap: z.string().describe('The id of a gap from check_change, or its file:line.'),
        test_files: z
          .array(z.string())
          .optional()
          .describe('By default, the test files that were written since check_change.'),
      }),
      annotations: RUNS_COMMANDS,
    },
    ({ gap, test_files }) => reply(() => jobs.recheck(gap, test_files), describeJob),
  );
}
