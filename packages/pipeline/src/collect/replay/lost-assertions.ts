import { adapters, freshScratch, type CollectContext } from '@codedecay/adapters';
import {
  didRun,
  groupBy,
  listSome,
  outlineOf,
  plural,
  toRanges,
  type Mutant,
  type MutationTargets,
} from '@codedecay/core';
import type { OldRun, OldTests } from './old-tests';

/** The most lines that one replay mutates. docs/weakened-tests.md states it. */
const MUTATION_BUDGET_LINES = 400;

type Context = CollectContext<unknown>;

/** The mutants that survive today's tests and that the old tests kill. `run` is that of all the old tests. */
export async function findLostAssertions(
  context: Context,
  old: OldTests,
  run: OldRun,
): Promise<{ mutants: Mutant[]; warnings: string[] }> {
  const { mutation } = context.check;
  const adapter = adapters.find(({ kind }) => kind === mutation?.adapter);
  const mutate = async (where: Context, targets: MutationTargets) =>
    (await adapter?.mutate?.({ ...where, plan: mutation?.plan }, targets)) ?? [];
  if (!adapter) return { mutants: [], warnings: [] };

  const reached = await reachedLines(context, old, run);
  const [within, beyond] = [reached.slice(0, MUTATION_BUDGET_LINES), reached.slice(MUTATION_BUDGET_LINES)];
  const leftOut = [...groupBy(beyond, ({ file }) => file)].map(
    ([file, [first]]) => `${file} from line ${first?.line}`,
  );
  const overBudget = `The edited tests reach more than ${MUTATION_BUDGET_LINES} lines, so ${plural(beyond.length, 'line')} got no mutants: ${listSome(leftOut, 20)}.`;
  const warnings = beyond.length > 0 ? [overBudget] : [];

  const lines = [...groupBy(within, ({ file }) => file)].map(([file, own]) => {
    const { code } = outlineOf(file, context.folder.workspace.read(file) ?? '');
    return [
      file,
      toRanges(
        own.map(({ line }) => line),
        (line) => !code.has(line),
      ),
    ];
  });
  const today = await mutate(freshScratch(context), Object.fromEntries(lines));
  const survivors = today.filter(({ status }) => status === 'survived');
  if (survivors.length === 0) return { mutants: [], warnings };

  const targets = Object.fromEntries(groupBy(survivors, ({ file }) => file));
  const before = await context.inMirror(old.overlay, (mirrored) => mutate(mirrored, targets));
  // A timeout can come from a busy machine, and must not accuse a change.
  const killed = new Set(before.filter(({ status }) => status === 'killed').map(placeOf));
  return { mutants: survivors.filter((mutant) => killed.has(placeOf(mutant))), warnings };
}

/** The lines that the old versions of the edited tests run. An edited helper or config reaches all. */
async function reachedLines(
  context: Context,
  old: OldTests,
  run: OldRun,
): Promise<{ file: string; line: number }[]> {
  const testFiles = new Set(run.tests.map(({ file }) => file));
  const edited = old.baseFiles.filter(({ blob }) => blob).map(({ file }) => file);
  const isPart =
    edited.length > 0 && edited.every((file) => testFiles.has(file)) && edited.length < testFiles.size;
  const { coverage } = isPart ? await old.run(edited) : run;
  return Object.entries(coverage?.files ?? {}).flatMap(([file, own]) => {
    const outline = outlineOf(file, context.folder.workspace.read(file) ?? '');
    return [...outline.code].filter((line) => didRun(own, outline, line)).map((line) => ({ file, line }));
  });
}

function placeOf({ file, line, column, endLine, endColumn, mutator, replacement }: Mutant): string {
  return JSON.stringify([file, line, column, endLine, endColumn, mutator, replacement]);
}
