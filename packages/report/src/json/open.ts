import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readJsonIfValid, readTextIfPresent, UsageError, type Report } from '@codedecay/core';
import * as z from 'zod';
import { fileOf, type Reported } from '../files';

const status = z.enum(['passed', 'failed', 'skipped', 'blocked', 'timed_out', 'error']);
const entries = z.array(z.looseObject({ project: z.string(), kind: z.string(), status }));

/** The parts on which a merged verdict rests. */
const storedReport = z.looseObject({
  schemaVersion: z.literal(1),
  tool: z.literal('CodeDecay'),
  runId: z.string().regex(/^[\w-]+$/),
  summary: z.looseObject({ status }),
  scope: z.looseObject({ kind: z.string() }),
  projects: z.array(z.looseObject({ name: z.string() })),
  results: entries,
  toolAdapters: entries,
  findings: z.array(z.looseObject({ fingerprint: z.string() })),
});

/** Opens a run's folder, or its `report.json`. */
export function openRun(path: string): Reported & { folder: string } {
  const folder = statSync(path, { throwIfNoEntry: false })?.isFile() ? dirname(path) : path;
  const file = folder === path ? join(folder, fileOf('json')) : path;
  const report = readJsonIfValid<Report>(file);
  if (!report)
    throw new UsageError(
      `There is no readable report at ${file}. Run the checks first, or name a run's folder.`,
    );
  if (!storedReport.safeParse(report).success) {
    throw new UsageError(
      `${file} is not a report that this version of CodeDecay can read. Make it again with this version.`,
    );
  }
  const reader = (format: 'lcov' | 'mutation') => () => readTextIfPresent(join(folder, fileOf(format))) ?? '';
  return { report, folder, lcov: reader('lcov'), mutation: reader('mutation') };
}
