// What the adapters that make mutants have in common.
import { fileKindOf, percent, positiveInteger, slack } from '@codedecay/core';
import type { LineRange, Span } from '@codedecay/core';
import * as z from 'zod';
import type { CollectContext } from './adapter';

export const MUTATION_SETTINGS = {
  minScore: percent.describe(
    "The share of each project's mutants in scope that tests must kill. Without it, all.",
  ),
  slack: slack.describe('This many survivors in a project never miss its threshold.'),
  budgetMs: positiveInteger.describe('How long mutants are tried in one project. The next run goes on.'),
  skipArid: z
    .boolean()
    .describe('No mutants where no sensible test could notice one, as in logging. On by default.'),
};

/** The changed source files or, with no base, all. */
export function filesToMutate({ check, change, sourceFiles, engine }: CollectContext<unknown>): string[] {
  const excluded = new Set(change.excluded);
  const all = () =>
    sourceFiles().filter((file) => fileKindOf(file, check.root) === 'source' && !excluded.has(file));
  return (change.focus ? Object.keys(change.focus) : all()).filter(
    (file) => !engine.baseline()?.coverage?.excluded.includes(file),
  );
}

export function toSpan(range: LineRange | Span): Required<Span> {
  const given: Span = Array.isArray(range) ? { line: range[0], endLine: range[1] } : range;
  const { line, column = 1, endLine = line, endColumn = Number.MAX_SAFE_INTEGER } = given;
  return { line, column, endLine, endColumn };
}
