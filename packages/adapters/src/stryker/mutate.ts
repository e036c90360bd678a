import { isAlive, listSome, plural, type Mutant, type MutationTargets } from '@codedecay/core';
import { Trials } from '@codedecay/trials';
import { findIdleTests } from './idle-tests';
import { maker } from './make';
import type { CollectContext, Collected, MadeFault } from '../adapter';
import { writeMutationJson } from '../formats/mutation-json';
import { idOf, onLastOperand } from './faults';
import { listMutants, type Listing } from './list';
import type { DrivenPlan } from './plan';
import { ARID_RULES } from './arid';

type Context = CollectContext<unknown>;

/** Stryker makes the mutants, and the engine tries them. */
export async function mutate(
  context: Context,
  plan: DrivenPlan,
  targets: MutationTargets,
): Promise<Collected> {
  const trials = new Trials(context.engine, plan.budgetMs);
  if (trials.report().failure) return trials.report();
  const listing = await listMutants(context, plan, targets);
  const leftOut = describeLeftOut(plan, listing);
  if (listing.leftOut.length === Object.keys(targets).length) return { skipped: leftOut[0] };

  const make = maker(context);
  const ruleOf = ({ leftOut }: Mutant) => ARID_RULES.find(({ name }) => name === leftOut);
  const isWanted = (mutant: Mutant) => mutant.status !== 'ignored' || ruleOf(mutant)?.counts !== undefined;
  const faults = listing.mutants.filter(isWanted).map(make);
  const decisions = await trials.decide(faults);
  const listed = new Set(listing.mutants.map(idOf));
  const variants = new Map<MadeFault, MadeFault>();
  for (const fault of faults.filter((one) => decisions.get(one)?.status === 'invalid')) {
    const variant = onLastOperand(fault.mutant, trials.textOf(fault.file));
    if (variant && !listed.has(idOf(variant))) variants.set(fault, make(variant));
  }
  for (const entry of await trials.decide([...variants.values()])) decisions.set(...entry);

  const idleTests = await findIdleTests(context, plan, trials, faults);
  const report = trials.report();
  if (report.failure || report.skipped) return report;
  const mutants = faults.map((given): Mutant => {
    const fault = variants.get(given) ?? given;
    const mutant = { ...fault.mutant, ...decisions.get(fault), leftOut: undefined };
    if (ruleOf(fault.mutant)?.counts?.(mutant) === false) return fault.mutant;
    return isAlive(mutant) ? { ...mutant, edits: fault.edits } : mutant;
  });
  if (mutants.length > 0 && mutants.every(({ status }) => status === 'invalid'))
    return { skipped: `No mutant could be tried: ${plural(mutants.length, 'mutant')} did not compile.` };

  if (plan.reportPath)
    writeMutationJson(context.folder, plan.reportPath, mutants, context.secrets.maskValues);
  return {
    ...report,
    mutants: [...mutants, ...listing.mutants.filter((mutant) => mutant.leftOut && !isWanted(mutant))],
    idleTests,
    reports: [{ kind: 'mutation-json', path: plan.reportPath }],
    warnings: [...leftOut, ...(report.warnings ?? [])],
  };
}

export function describeLeftOut({ configFile }: DrivenPlan, { leftOut }: Listing): string[] {
  return leftOut.length > 0 ? [`The settings in ${configFile} leave out ${listSome(leftOut)}.`] : [];
}
