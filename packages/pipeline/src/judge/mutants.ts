import {
  didRun,
  isAlive,
  memoize,
  outlineOf,
  type Check,
  type FileCoverage,
  type Mutant,
} from '@codedecay/core';
import type { Scope } from '../change/scope';
import type { Credit, Judged } from './credit';

/**
 * A survivor stands only against the tests that were shown to load it. Where coverage says that others run
 * its line, as in a build, it is undecided.
 */
export function withDoubts<Planned extends Check>(
  judged: Judged<Planned>[],
  scope: Scope,
  own: Map<string, FileCoverage>,
  credit: Credit,
): Judged<Planned>[] {
  const outline = memoize((file: string) => outlineOf(file, scope.textOf(file) ?? ''));

  function weigh(mutant: Mutant, project: string): Mutant[] {
    const { file, line, confirmedIn } = mutant;
    if (!isAlive(mutant)) return [mutant];
    // Removed code may leave no line of its own.
    const ran = (coverage?: FileCoverage) =>
      coverage &&
      (outline(file).code.has(line) || mutant.column
        ? didRun(coverage, outline(file), line)
        : coverage.lines.includes('1'));
    const creditors = (credit.files.get(file) ?? []).filter(({ coverage }) => ran(coverage));
    // A tool that we do not drive ran only the project's own tests, which are no measure of such a line.
    if (!confirmedIn) return creditors.length > 0 && !ran(own.get(file)) ? [] : [mutant];
    const running = [
      ...(ran(own.get(file)) ? [project] : []),
      ...creditors.map(({ check }) => check.project),
    ];
    const untried = running.find((name) => !confirmedIn.includes(name));
    return [
      untried === undefined
        ? mutant
        : { ...mutant, status: 'undecided', doubt: mutant.doubtIn?.[untried] ?? 'untried' },
    ];
  }

  return judged.map(({ check, evidence }) => {
    const weighed = (some?: Mutant[]) => some?.flatMap((mutant) => weigh(mutant, check.project));
    return {
      check,
      evidence: { ...evidence, mutants: weighed(evidence.mutants), edits: weighed(evidence.edits) },
    };
  });
}
