import {
  didRun,
  groupBy,
  isCounted,
  isKilled,
  isTried,
  languageOf,
  LINE_CLASSES,
  mergeFileCoverage,
  outlineOf,
  owns,
  sortLines,
  untakenArms,
} from '@codedecay/core';
import type { FileCoverage, LineClass, Mutant, Outline } from '@codedecay/core';
import { changedLines, type ChangedFile, type Scope } from '../change/scope';
import { keptBy } from '../plan/owners';
import { hasBroken, type Credit, type Judged } from './credit';

export interface JudgedLine {
  line: number;
  class: LineClass;
  /** What coverage says, unless a killed mutant shows that it ran. */
  ran?: boolean;
  /** The other project whose tests ran it, where those of its own did not. */
  creditedTo?: string;
  mutants: number;
  /** It has a mutant with no result, and so is not proven. */
  isUndecided: boolean;
  /** The text of an arm or a callback on it that never ran. */
  untaken?: string;
}

export interface JudgedFile {
  change: ChangedFile;
  outline: Outline;
  lines: JudgedLine[];
  /** Whether any coverage has the file at all. */
  isMeasured: boolean;
  /** Tests that may run it failed, so a line that did not run says nothing. */
  isInDoubt: boolean;
}

/** All checks' coverage of their own files as one table: a line is covered if any of them ran it. */
export function mergeCoverage(judged: Judged[]): Map<string, FileCoverage> {
  const merged = new Map<string, FileCoverage>();
  for (const { evidence } of judged) {
    for (const [file, coverage] of Object.entries(evidence.coverage?.files ?? {})) {
      merged.set(file, mergeFileCoverage(merged.get(file), coverage));
    }
  }
  return merged;
}

/** The same, with what other projects' tests ran. */
export function withCredit(
  own: Map<string, FileCoverage>,
  { files }: Pick<Credit, 'files'>,
): Map<string, FileCoverage> {
  const merged = new Map(own);
  for (const [file, given] of files) {
    // The table of a file that no test of its own loads is only our outline of it.
    const start = own.get(file)?.lines.includes('1') ? own.get(file) : undefined;
    const all = given.reduce(
      (sum, { coverage: { reports, ...coverage } }) => mergeFileCoverage(sum, coverage),
      start,
    );
    if (all) merged.set(file, all);
  }
  return merged;
}

/** The files that the settings of their own project's coverage leave out. */
export function excludedByTools(judged: Judged[]): Set<string> {
  return new Set(
    judged.flatMap(
      ({ evidence: { coverage } }) => coverage?.excluded.filter((file) => !coverage.files[file]) ?? [],
    ),
  );
}

export interface Measurements {
  own: Map<string, FileCoverage>;
  merged: Map<string, FileCoverage>;
  credit: Credit;
  isExcluded(file: string): boolean;
}

/** Gives each changed line of code its class. */
export function classifyLines(
  changes: ChangedFile[],
  scope: Scope,
  judged: Judged[],
  { own, merged, credit, isExcluded }: Measurements,
): JudgedFile[] {
  const all = judged.flatMap(({ evidence }) => evidence.mutants ?? []);
  const mutantsAt = groupBy(all, ({ file, line }) => `${line}:${file}`);
  const measuring = keptBy(
    judged.filter(({ check }) => check.evidenceKind === 'coverage'),
    ({ check }) => check.project,
  );

  return changes.flatMap((change) => {
    const { file, kind, project } = change;
    const coverage = merged.get(file);
    // A file in a language that we do not know is source if a tool measures it.
    if (kind !== 'source' && !(kind === 'other' && coverage && !languageOf(file))) return [];
    if (isExcluded(file)) return [];

    const runs = measuring(project).filter(({ check }) => owns(check, file));
    const outline = outlineOf(file, scope.textOf(file) ?? '');
    const isLeftOut = runs.some(({ evidence }) =>
      evidence.coverage?.languages.includes(languageOf(file) ?? ''),
    );
    const isInDoubt = runs.some(({ evidence }) => hasBroken(evidence)) || credit.hasBroken(project);
    const ranIn = (table: FileCoverage | undefined, line: number) => table && didRun(table, outline, line);

    const countsArms = runs.some(({ check }) => check.thresholds.branches);

    function judgeLine(line: number): JudgedLine {
      const planted = mutantsAt.get(`${line}:${file}`) ?? [];
      const mutants = planted.filter(isTried);
      const seen = !coverage
        ? isLeftOut && outline.code.size > 0
          ? false
          : undefined
        : outline.code.has(line)
          ? ranIn(coverage, line)
          : isLoaded(coverage);
      const untaken =
        seen && coverage && !isInDoubt ? untakenArms(coverage, outline, line)[0]?.quote : undefined;
      const measured = untaken && countsArms ? false : seen;
      // Coverage misses a line that throws, or that runs in another process.
      const isProvenToRun = seen === false && mutants.some(isKilled);
      const ran = isProvenToRun || (isInDoubt && !measured ? undefined : measured);
      const creditor = ranIn(own.get(file), line)
        ? undefined
        : credit.files.get(file)?.find((one) => ranIn(one.coverage, line));
      const found = classOf(ran, mutants);
      const isUndecided = planted.some(({ doubt }) => doubt) && (found === 'proven' || found === 'executed');
      return {
        line,
        ran,
        class: found === 'proven' && (isUndecided || untaken) ? 'executed' : found,
        isUndecided,
        untaken,
        creditedTo: creditor?.check.project,
        mutants: mutants.length,
      };
    }

    const hasClass = (line: number) =>
      outline.code.has(line) && (!coverage || isCounted(coverage, outline, line));
    const lines = sortLines([
      ...changedLines(change).filter(hasClass),
      ...(change.meaning?.loadLines ?? []),
    ]).map(judgeLine);
    return lines.length > 0 || change.meaning?.moved.length
      ? [{ change, outline, lines, isMeasured: coverage !== undefined, isInDoubt }]
      : [];
  });
}

/** A file with no line of code leaves no sign of being loaded. */
function isLoaded({ lines }: FileCoverage): boolean | undefined {
  return lines.includes('1') || (lines.includes('0') ? false : undefined);
}

function classOf(ran: boolean | undefined, mutants: Mutant[]): LineClass {
  // Coverage overrules mutants: Stryker calls a mutant that no test reaches a survivor.
  if (ran === false) return 'uncovered';
  if (mutants.length === 0) return ran ? 'executed' : 'unmeasured';
  if (mutants.every(isKilled)) return 'proven';
  return !ran && mutants.every(({ status }) => status === 'no-coverage') ? 'uncovered' : 'weak';
}

export function linesByClass(lines: JudgedLine[]): Record<LineClass, number[]> {
  const numbersOf = (name: LineClass) => lines.filter((one) => one.class === name).map(({ line }) => line);
  return Object.fromEntries(LINE_CLASSES.map((name) => [name, numbersOf(name)])) as Record<
    LineClass,
    number[]
  >;
}
