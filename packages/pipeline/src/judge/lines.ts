import {
  addedLines,
  groupBy,
  isKilled,
  isTried,
  languageOf,
  lineRan,
  linesOf,
  mergeFileCoverage,
  outlineOf,
} from '@codedecay/core';
import type { Check, Evidence, FileCoverage, LineClass, Mutant, Outline } from '@codedecay/core';
import { keptBy } from '../plan/owners';
import type { ChangedFile, Scope } from '../scope';

export interface Judged {
  check: Check;
  evidence: Evidence;
}

export interface JudgedLine {
  line: number;
  class: LineClass;
  /** What coverage alone says. */
  ran?: boolean;
  mutants: number;
}

export interface JudgedFile {
  change: ChangedFile;
  outline: Outline;
  lines: JudgedLine[];
}

/** All checks' coverage as one table: a line is covered if any of them ran it. */
export function mergeCoverage(judged: Judged[]): Map<string, FileCoverage> {
  const merged = new Map<string, FileCoverage>();
  for (const { evidence } of judged) {
    for (const [file, coverage] of Object.entries(evidence.coverage?.files ?? {})) {
      merged.set(file, mergeFileCoverage(merged.get(file), coverage));
    }
  }
  return merged;
}

/** Gives each changed line of code its class. */
export function classifyLines(
  changes: ChangedFile[],
  scope: Scope,
  judged: Judged[],
  merged: Map<string, FileCoverage>,
): JudgedFile[] {
  const tried = judged.flatMap(({ evidence }) => evidence.mutants ?? []).filter(isTried);
  const mutantsAt = groupBy(tried, ({ file, line }) => `${line}:${file}`);
  const measuring = keptBy(
    judged.filter(({ evidence }) => evidence.coverage),
    ({ check }) => check.project,
  );

  return changes.flatMap((change) => {
    const { file, kind } = change;
    const coverage = merged.get(file);
    // A file in a language that we do not know is source if a tool measures it.
    if (kind !== 'source' && !(kind === 'other' && coverage && !languageOf(file))) return [];
    const runs = measuring(change.project).map(({ evidence }) => evidence.coverage);
    if (!coverage && runs.some((run) => run?.excluded.includes(file))) return [];

    const outline = outlineOf(file, scope.textOf(file) ?? '');
    const isLeftOut = runs.some((run) => run?.languages.includes(languageOf(file) ?? ''));
    const lines = addedLines(change)
      .filter((line) => outline.code.has(line))
      .map((line) => {
        const ran = coverage ? didRun(coverage, outline, line) : isLeftOut ? false : undefined;
        const mutants = mutantsAt.get(`${line}:${file}`) ?? [];
        return { line, ran, class: classOf(ran, mutants), mutants: mutants.length };
      });
    return lines.length > 0 ? [{ change, outline, lines }] : [];
  });
}

/** Whether a test ran a line of code, or nothing when the coverage cannot tell. */
export function didRun(coverage: FileCoverage, outline: Outline, line: number): boolean | undefined {
  const table = coverage.refined ?? coverage.lines;
  if (outline.definitions.has(line) && coverage.uncalled?.includes(line)) return false;
  const body = outline.headers.get(line);
  const inside = body
    ? linesOf(body)
        .filter((inner) => outline.code.has(inner) && !outline.headers.has(inner))
        .map((inner) => didRun(coverage, outline, inner))
    : [];
  return inside.includes(true) ? true : inside.includes(false) ? false : lineRan(table, line);
}

function classOf(ran: boolean | undefined, mutants: Mutant[]): LineClass {
  // Coverage overrules mutants: Stryker calls a mutant that no test reaches a survivor.
  if (ran === false) return 'uncovered';
  if (mutants.length === 0) return ran ? 'executed' : 'unmeasured';
  if (mutants.every(isKilled)) return 'proven';
  return !ran && mutants.every(({ status }) => status === 'no-coverage') ? 'uncovered' : 'weak';
}
