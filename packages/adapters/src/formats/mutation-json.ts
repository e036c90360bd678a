import { FormatError, keepStart, type Mutant } from '@codedecay/core';
import * as z from 'zod';
import { readJsonReport } from './report-file';

const position = z.object({ line: z.int().positive(), column: z.int().nonnegative().optional() });
const id = z.union([z.string(), z.number()]).transform(String);

const reportedMutant = z.object({
  id: id.optional(),
  mutatorName: z.string().default('Mutant'),
  replacement: z.string().nullish(),
  status: z.string(),
  statusReason: z.string().nullish(),
  location: z.object({ start: position, end: position.optional() }),
  duration: z.number().nullish(),
  static: z.boolean().nullish(),
  coveredBy: z.array(id).nullish(),
  killedBy: z.array(id).nullish(),
});
type ReportedMutant = z.output<typeof reportedMutant>;

const report = z.object({
  projectRoot: z.string().optional(),
  files: z.record(z.string(), z.object({ source: z.string().optional(), mutants: z.array(reportedMutant) })),
  testFiles: z.record(z.string(), z.object({ tests: z.array(z.object({ id, name: z.string() })) })).nullish(),
  thresholds: z.object({ break: z.number().nullish() }).optional().catch(undefined),
  config: z
    .object({ testRunner: z.string(), coverageAnalysis: z.string(), incremental: z.boolean() })
    .partial()
    .catch({}),
});

/** The schema's statuses, and two that Stryker.NET once wrote. */
const STATUSES = new Map<string, Mutant['status']>([
  ['killed', 'killed'],
  ['timeout', 'timeout'],
  ['survived', 'survived'],
  ['nocoverage', 'no-coverage'],
  ['compileerror', 'invalid'],
  ['runtimeerror', 'invalid'],
  ['builderror', 'invalid'],
  ['ignored', 'ignored'],
  ['skipped', 'ignored'],
  ['pending', 'ignored'],
]);

/** A mutant may span a whole function, and a diff is there to be read at a glance. */
const DIFF_LENGTH = 600;

export interface MutationReport {
  /** With paths as the report has them, relative to `projectRoot`. */
  mutants: Mutant[];
  projectRoot?: string;
  /** The score under which the tool exits with an error. */
  breakScore?: number;
  isIncremental: boolean;
  /** Mutants that the run had not come to when it wrote the report. */
  pending: number;
  /** The runner recorded which mutants the tests reach, and it recorded none. */
  reachesNothing: boolean;
  /** Timeouts that the clock decided, rather than a count of a loop's turns. */
  clockTimeouts: number;
}

/** Reads the JSON report of StrykerJS, and of other tools that follow its schema. */
export function readMutationJson(path: string): MutationReport {
  const { files, testFiles, projectRoot, thresholds, config } = readJsonReport(
    path,
    report,
    'a mutation report',
  );
  const testNames = new Map(
    Object.values(testFiles ?? {}).flatMap(({ tests }) => tests.map(({ id, name }) => [id, name] as const)),
  );
  const reported = Object.values(files).flatMap(({ mutants }) => mutants);
  const recordsReach =
    config.coverageAnalysis === 'perTest' && /^(jest|vitest)$/.test(config.testRunner ?? '');

  return {
    mutants: Object.entries(files).flatMap(([file, { source, mutants }]) => {
      const lines = source?.split(/\r?\n/) ?? [];
      return mutants.map((mutant) => toMutant(file, mutant, lines, testNames));
    }),
    projectRoot,
    breakScore: thresholds?.break ?? undefined,
    pending: reported.filter(({ status }) => /^pending$/i.test(status)).length,
    isIncremental: config.incremental === true,
    reachesNothing: recordsReach && !reported.some((mutant) => mutant.static || mutant.coveredBy?.length),
    clockTimeouts: reported.filter(
      ({ status, statusReason }) => status === 'Timeout' && !statusReason?.startsWith('Hit limit'),
    ).length,
  };
}

function toMutant(
  file: string,
  mutant: ReportedMutant,
  lines: string[],
  testNames: Map<string, string>,
): Mutant {
  const { start, end } = mutant.location;
  const status = STATUSES.get(mutant.status.toLowerCase().replace(/[\s_-]/g, ''));
  if (!status) {
    throw new FormatError(`the mutant at ${file}:${start.line} has the unknown status "${mutant.status}"`);
  }
  const named = (ids?: string[] | null) => {
    const names = ids?.flatMap((id) => testNames.get(id) ?? []);
    return names?.length ? names : undefined;
  };
  return {
    file,
    line: start.line,
    column: start.column,
    endLine: end?.line,
    endColumn: end?.column,
    status,
    mutator: mutant.mutatorName,
    reportedId: mutant.id,
    durationMs: mutant.duration ?? undefined,
    replacement: mutant.replacement ?? undefined,
    diff: diffOf(mutant, lines),
    ranBy: named(mutant.coveredBy),
    killedBy: named(mutant.killedBy),
  };
}

function diffOf({ location: { start, end }, replacement }: ReportedMutant, lines: string[]): Mutant['diff'] {
  if (typeof replacement !== 'string' || !start.column || !end?.column) return undefined;
  const [first, last] = [lines[start.line - 1], lines[end.line - 1]];
  if (!first || last === undefined) return undefined;
  return {
    before: keepStart(lines.slice(start.line - 1, end.line).join('\n'), DIFF_LENGTH),
    after: keepStart(
      first.slice(0, start.column - 1) + replacement + last.slice(end.column - 1),
      DIFF_LENGTH,
    ),
  };
}
