import { adapters, type CollectContext } from '@codedecay/adapters';
import {
  CheckFailure,
  didRun,
  fileKindOf,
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

const INCOMPLETE = 'The budget or a flaky test left some mutants undecided. The next run goes on with them.';

type Context = CollectContext<unknown>;

/** The mutants that survive today's tests and that the old tests kill. `run` is that of all the old tests. */
export async function findLostAssertions(
  context: Context,
  old: OldTests,
  run: OldRun,
): Promise<{ mutants: Mutant[]; warnings: string[]; isProvisional?: boolean }> {
  const { mutation } = context.check;
  const adapter = adapters.find(({ kind }) => kind === mutation?.adapter);
  if (!adapter) return { mutants: [], warnings: [] };
  let isProvisional = false;
  async function mutate(where: Context, targets: MutationTargets, trustsSurvivors: boolean) {
    const found = await adapter?.mutate?.({ ...where, plan: mutation?.plan }, targets, { trustsSurvivors });
    if (found?.failure)
      throw new CheckFailure(found.failure.mode, found.failure.message, found.failure.status);
    isProvisional ||= found?.isProvisional ?? false;
    return found?.mutants ?? [];
  }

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
  const spansOf = (mutants: Mutant[]) => Object.fromEntries(groupBy(mutants, ({ file }) => file));
  const among = (mutants: Mutant[], status: Mutant['status'], others?: Mutant[]) => {
    const places = others && new Set(others.map(placeOf));
    return mutants.filter((mutant) => mutant.status === status && (places?.has(placeOf(mutant)) ?? true));
  };
  const survivors = among(await mutate(context, Object.fromEntries(lines), true), 'survived');
  const before = await context.inMirror(old.overlay, (mirrored) =>
    mutate(mirrored, spansOf(survivors), true),
  );
  // A timeout can come from a busy machine, and must not accuse a change.
  const suspects = among(before, 'killed', survivors);
  const mutants = among(await mutate(context, spansOf(suspects), false), 'survived', suspects).map(
    (mutant) => {
      const { killedBy, testFiles } = suspects.find((one) => placeOf(one) === placeOf(mutant)) ?? {};
      return { ...mutant, killedBy, testFiles };
    },
  );
  return { mutants, warnings: [...warnings, ...(isProvisional ? [INCOMPLETE] : [])], isProvisional };
}

/** The lines that the old tests run whose assertions or inputs have changed. */
async function reachedLines(
  context: Context,
  old: OldTests,
  run: OldRun,
): Promise<{ file: string; line: number }[]> {
  const coverage = (await old.runSuspects(run))?.coverage;
  const sources = Object.entries(coverage?.files ?? {}).filter(
    ([file]) => fileKindOf(file, context.check.root) === 'source',
  );
  return sources.flatMap(([file, own]) => {
    const outline = outlineOf(file, context.folder.workspace.read(file) ?? '');
    return [...outline.code].filter((line) => didRun(own, outline, line)).map((line) => ({ file, line }));
  });
}

function placeOf({ file, line, column, endLine, endColumn, mutator, replacement }: Mutant): string {
  return JSON.stringify([file, line, column, endLine, endColumn, mutator, replacement]);
}
