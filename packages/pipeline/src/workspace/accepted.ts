import { parseYaml, text, UsageError } from '@codedecay/core';
import * as z from 'zod';

export const ACCEPTED_FILE = '.codedecay/accepted.yml';

/** YAML takes an id that happens to be all digits for a number. */
const name = z.union([text, z.number().transform(String)]);

const schema = z.object({
  version: z.literal(1, 'expected 1. A newer CodeDecay may have written this file'),
  gaps: z
    .array(
      z.object({
        id: name,
        file: text.optional(),
        /** What the gap said, for the reviewer. */
        gap: z.string().optional(),
        /** Each fault that it waives, for the reviewer. */
        faults: z.array(z.string()).optional(),
        reason: text,
        until: z.iso.date('expected a date such as 2030-01-31').optional(),
        /** Finds the code again, wherever it lies. */
        code: text.optional(),
        /** The lines and faults that the gap had. A later one is not accepted with them. */
        covers: z.array(name),
      }),
    )
    .nullish(),
});

export type AcceptedEntry = NonNullable<z.output<typeof schema>['gaps']>[number] & { line?: number };

export function parseAccepted(source = ''): AcceptedEntry[] {
  const { data: written, lineOf } = parseYaml(source, ACCEPTED_FILE);
  const { data, error } = schema.safeParse(written ?? { version: 1 });
  const [issue] = error?.issues ?? [];
  if (issue) {
    throw new UsageError(
      `${ACCEPTED_FILE}:${lineOf(issue.path)}: ${String(issue.path.at(-1) ?? 'the top level')}: ${issue.message}. Mend it, or remove the entry and run "codedecay accept" again.`,
    );
  }
  return data?.gaps?.map((entry, at) => ({ ...entry, line: lineOf(['gaps', at]) })) ?? [];
}
