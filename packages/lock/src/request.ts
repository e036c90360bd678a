import * as z from 'zod';

const names = z.array(z.string().min(1)).min(1).max(1000);

export const lockRequestSchema = z.object({
  scope: z
    .strictObject({
      all: z.literal(true).optional().describe('All source in the repository.'),
      paths: names.optional().describe('Files or folders, relative to the repository.'),
      classes: names.optional().describe('Such as com.acme.OrderService, or the name of a TypeScript class.'),
      selections: names.optional().describe('Lines, as path:start-end.'),
    })
    .refine(
      (scope) => Object.values(scope).filter(Boolean).length === 1,
      'Give exactly one of all, paths, classes and selections.',
    )
    .describe('The code that you are about to edit. Give exactly one of its keys.'),
  test_paths: names.describe(
    'The test files or folders that pin its behaviour. They are frozen until you verify.',
  ),
  test_command: z
    .string()
    .min(1)
    .optional()
    .describe(
      "One of the config's test commands. By default, the checks of the projects that own the scope.",
    ),
  intent: z.string().max(10_000).optional().describe('What the edit is for.'),
  timeout_seconds: z
    .int()
    .min(1)
    .max(7200)
    .default(3600)
    .describe('The limit for each command, not for the job.'),
});

export type LockRequest = z.output<typeof lockRequestSchema>;

/** The job cannot go on until the caller has mended these. */
export class Refusal extends Error {
  readonly reasons: string[];

  constructor(...reasons: string[]) {
    super(reasons.join(' '));
    this.reasons = reasons;
  }
}
