import { join } from 'node:path';
import { formatJson, readJsonIfValid, readTextIfPresent, writeAtomically } from '@codedecay/core';
import * as z from 'zod';
import { Refusal } from './request';

const digests = z.record(z.string(), z.string());

const baselineSchema = z.object({
  /** Version 1 holds a runner's whole command line in `checks`, and version 2 only the user's part of it. */
  formatVersion: z.literal([1, 2]),
  id: z.string(),
  createdAt: z.string(),
  intent: z.string().optional(),
  /** The scope as it was asked for, and the lines that this stood for. */
  scope: z.unknown(),
  ranges: z.record(z.string(), z.array(z.tuple([z.number(), z.number()]))),
  testPaths: z.array(z.string()),
  testCommand: z.string().optional(),
  timeoutSeconds: z.number(),
  /** SHA-256 of the files in the test paths. */
  tests: digests,
  /** SHA-256 of every other tracked or unignored file. */
  originals: digests,
  /** A digest of each line of the scope's files. */
  lines: z.record(z.string(), z.array(z.string())).optional(),
  /** The policy at the lock, which an edit to the config does not lift. */
  blocksUnproven: z.boolean().optional(),
  /** SHA-256 of the scripts and runner configs through which the tests ran. */
  harness: digests,
  /** Each check that ran tests, how it is configured, and how many passed. */
  checks: z.array(z.object({ id: z.string(), commands: z.array(z.string()), passed: z.number() })),
  passedTests: z.array(z.string()),
  evidence: z.unknown(),
});

export type Baseline = z.output<typeof baselineSchema>;

const pathOf = (store: string, id: string) => join(store, 'baselines', `${id}.json`);

export function saveBaseline(store: string, baseline: Baseline): void {
  writeAtomically(pathOf(store, baseline.id), formatJson(baseline));
}

export function loadBaseline(store: string, id: string): Baseline {
  if (!/^[\w-]{1,100}$/.test(id) || readTextIfPresent(pathOf(store, id)) === undefined) {
    throw new Refusal(
      `There is no baseline "${id}" in this checkout. Use the baseline_id of a lock that was made here.`,
    );
  }
  const parsed = baselineSchema.safeParse(readJsonIfValid(pathOf(store, id)));
  if (parsed.success) return parsed.data;
  throw new Refusal(
    `The baseline ${pathOf(store, id)} is damaged, or was written by a newer CodeDecay. Restore the code as it was, and lock again.`,
  );
}
