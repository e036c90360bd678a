import { adapters, type MadeFault } from '@codedecay/adapters';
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
} from '@codedecay/core';
import { hasRun } from '@codedecay/suites';
import { keyOfTest, Trials, type Decision, type Fault } from '@codedecay/trials';
import type { CheckContext } from '../context';
import type { OldRun, OldTests } from './old-tests';

/** The most lines that one replay mutates. docs/weakened-tests.md states it. */
const MUTATION_BUDGET_LINES = 400;

const INCOMPLETE = 'The budget or a flaky test left some mutants undecided. The next run goes on with them.';

/** The mutants that survive today's tests and that the old tests kill. `run` is that of all the old tests. */
export async function findLostAssertions(
  context: CheckContext,
  old: OldTests,
  run: OldRun,
): Promise<{ mutants: Mutant[]; warnings: string[]; isProvisional?: boolean }> {
  const { mutation } = context.check;
  if (!mutation) return { mutants: [], warnings: [] };

  const edited = await old.runSuspects(run);
  if (!edited) return { mutants: [], warnings: [] };
  const reached = reachedLines(context, edited);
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
  const faults: MadeFault[] = [];
  for (const { adapter, plan } of mutation) {
    const { faultsIn } = adapters.find(({ kind }) => kind === adapter) ?? {};
    faults.push(...((await faultsIn?.({ ...context, plan }, Object.fromEntries(lines))) ?? []));
  }

  const budgetMs = Math.min(
    ...mutation.map(({ plan }) => (plan as { budgetMs?: number }).budgetMs ?? Infinity),
  );
  const [today, before] = [new Trials(context, budgetMs), new Trials(old.contextOf(edited), budgetMs)];
  const among = (decisions: Map<Fault, Decision>, status: Mutant['status']) =>
    faults.filter((fault) => decisions.get(fault)?.status === status);
  const untouched = new Set(run.tests.filter(hasRun).map(keyOfTest));
  for (const test of edited.tests.filter(hasRun)) untouched.delete(keyOfTest(test));
  // The edited tests go first where they are the fewer. What they never noticed cannot be lost.
  const areFew = untouched.size > edited.tests.filter(hasRun).length;
  const quick = { onlyKills: true };
  const killedBefore = await before.decide(
    areFew ? faults : among(await today.decide(faults, quick), 'survived'),
    quick,
  );
  for (const fault of areFew ? faults : []) fault.isExpectedOf = (test) => !untouched.has(keyOfTest(test));
  // A timeout can come from a busy machine, and must not accuse a change.
  const confirmed = await today.decide(among(killedBefore, 'killed'));
  const mutants = among(confirmed, 'survived').map((fault) => {
    const { killedBy, testFiles } = killedBefore.get(fault) ?? {};
    return { ...fault.mutant, ...confirmed.get(fault), edits: fault.edits, killedBy, testFiles };
  });

  const reports = [today.report(), before.report()];
  const { failure } = reports.find((report) => report.failure) ?? {};
  if (failure) throw CheckFailure.of(failure);
  const isProvisional = reports.some((report) => report.isProvisional);
  return { mutants, warnings: [...warnings, ...(isProvisional ? [INCOMPLETE] : [])], isProvisional };
}

/** The lines that the old tests run whose assertions or inputs have changed. */
function reachedLines(context: CheckContext, { coverage }: OldRun): { file: string; line: number }[] {
  const sources = Object.entries(coverage?.files ?? {}).filter(
    ([file]) => fileKindOf(file, context.check.root) === 'source',
  );
  return sources.flatMap(([file, own]) => {
    const outline = outlineOf(file, context.folder.workspace.read(file) ?? '');
    return [...outline.code].filter((line) => didRun(own, outline, line)).map((line) => ({ file, line }));
  });
}
