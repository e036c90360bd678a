import { isAlive, listSome, plural, unique, type Mutant } from '@codedecay/core';
import { Trials } from '@codedecay/trials';
import type { CollectContext, Collected } from '../adapter';
import { filesToMutate } from '../mutants';
import { listFaults, type MutationPlan } from './list';

/** A language's own parser makes the mutants, and the engine tries them. */
export async function collectMutation(context: CollectContext<MutationPlan>): Promise<Collected> {
  const { focus } = context.change;
  context.requireCommands();
  const trials = new Trials(context.engine, context.plan.budgetMs);
  if (trials.report().failure) return trials.report();

  const targets = filesToMutate(context).map((file) => [file, focus?.[file] ?? [[1, Infinity]]]);
  const listed = await listFaults(context, Object.fromEntries(targets));
  if (listed.length === 0) return { skipped: `There is nothing to mutate${focus ? ' in this change' : ''}.` };

  const decisions = await trials.decide(listed.filter(({ mutant }) => !mutant.leftOut));
  const report = trials.report();
  if (report.failure || report.skipped) return report;
  const mutants = listed.map((fault): Mutant => {
    const mutant = { ...fault.mutant, ...decisions.get(fault) };
    return isAlive(mutant) ? { ...mutant, edits: fault.edits } : mutant;
  });
  return { ...report, mutants, warnings: [...describeUnguarded(mutants), ...(report.warnings ?? [])] };
}

function describeUnguarded(mutants: Mutant[]): string[] {
  const files = mutants.filter(({ leftOut }) => leftOut === 'unguarded').map(({ file }) => file);
  return files.length > 0
    ? [
        `${plural(files.length, 'mutant')} in ${listSome(unique(files))} could change your files in a way that this system cannot refuse, and so none was made. Those lines are at most "executed".`,
      ]
    : [];
}
