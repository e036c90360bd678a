import { posix } from 'node:path';
import {
  FormatError,
  groupBy,
  keepStart,
  toMutationJson,
  writeAtomically,
  type Folder,
  type Masker,
  type Mutant,
  type Span,
} from '@codedecay/core';
import { readJsonReport } from '@codedecay/suites';
import * as z from 'zod';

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
  coveredBy: z.array(id).nullish(),
  killedBy: z.array(id).nullish(),
});
type ReportedMutant = z.output<typeof reportedMutant>;
/** Tests of one name in several files may share an id. */
type Tests = Map<string, { name: string }[]>;

const report = z.object({
  projectRoot: z.string().optional(),
  files: z.record(z.string(), z.object({ source: z.string().optional(), mutants: z.array(reportedMutant) })),
  testFiles: z.record(z.string(), z.object({ tests: z.array(z.object({ id, name: z.string() })) })).nullish(),
  thresholds: z.object({ break: z.number().nullish() }).optional().catch(undefined),
  config: z.object({ incremental: z.boolean() }).partial().catch({}),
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
  ['pending', 'undecided'],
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
  const listed = Object.values(testFiles ?? {}).flatMap((own) => own.tests);
  const tests: Tests = groupBy(listed, (test) => test.id);
  const reported = Object.values(files).flatMap(({ mutants }) => mutants);

  return {
    mutants: Object.entries(files).flatMap(([file, { source, mutants }]) => {
      const lines = source?.split(/\r?\n/) ?? [];
      return mutants.map((mutant) => toMutant(file, mutant, lines, tests));
    }),
    projectRoot,
    breakScore: thresholds?.break ?? undefined,
    pending: reported.filter(({ status }) => /^pending$/i.test(status)).length,
    isIncremental: config.incremental === true,
    clockTimeouts: reported.filter(
      ({ status, statusReason }) => status === 'Timeout' && !statusReason?.startsWith('Hit limit'),
    ).length,
  };
}

function toMutant(file: string, mutant: ReportedMutant, lines: string[], tests: Tests): Mutant {
  const { start, end } = mutant.location;
  const status = STATUSES.get(mutant.status.toLowerCase().replace(/[\s_-]/g, ''));
  if (!status) {
    throw new FormatError(`the mutant at ${file}:${start.line} has the unknown status "${mutant.status}"`);
  }
  const named = (ids?: string[] | null) => {
    const names = ids?.flatMap((id) => tests.get(id)?.[0]?.name ?? []);
    return names?.length ? names : undefined;
  };
  const span = { line: start.line, column: start.column, endLine: end?.line, endColumn: end?.column };
  const replacement = mutant.replacement ?? undefined;
  return {
    file,
    ...span,
    status,
    doubt: status === 'undecided' ? 'budget' : undefined,
    mutator: mutant.mutatorName,
    reportedId: mutant.id,
    durationMs: mutant.duration ?? undefined,
    replacement,
    diff: diffOf({ ...span, replacement }, lines),
    ranBy: named(mutant.coveredBy),
    killedBy: named(mutant.killedBy),
  };
}

/** Writes a project's mutants as a report that Stryker's viewers can read. `path` starts at the workspace. */
export function writeMutationJson(
  { workspace, root }: Folder,
  path: string,
  mutants: Mutant[],
  mask: Masker,
): void {
  const inProject = mutants.map((one) => ({
    ...one,
    file: posix.relative(root, one.file),
    replacement: mask(one.replacement ?? ''),
  }));
  const sourceOf = (file: string) => mask(workspace.at(root).read(file) ?? '');
  writeAtomically(workspace.path(path), toMutationJson(inProject, sourceOf));
}

export function diffOf(mutant: Span & Pick<Mutant, 'replacement'>, lines: string[]): Mutant['diff'] {
  const { line, column, endLine = 0, endColumn, replacement } = mutant;
  if (replacement === undefined || !column || !endColumn) return undefined;
  const [first, last] = [lines[line - 1], lines[endLine - 1]];
  if (!first || last === undefined) return undefined;
  return {
    before: keepStart(lines.slice(line - 1, endLine).join('\n'), DIFF_LENGTH),
    after: keepStart(first.slice(0, column - 1) + replacement + last.slice(endColumn - 1), DIFF_LENGTH),
  };
}
