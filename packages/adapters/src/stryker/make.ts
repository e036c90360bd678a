import { isScript, memoize, readText, type Mutant, type MutationTargets } from '@codedecay/core';
import type { CollectContext, MadeFault } from '../adapter';
import { diffOf } from '../formats/mutation-json';
import { faultMaker } from './faults';
import { listMutants } from './list';
import type { DrivenPlan } from './plan';

type Context = CollectContext<unknown>;

/** Makes mutants into faults that the engine can plant. */
export function maker({ folder }: Context): (mutant: Mutant) => MadeFault {
  const makerOf = memoize((file: string) => {
    const text = readText(folder.workspace.path(file));
    return { faultOf: faultMaker(file, text), lines: text.split(/\r?\n/) };
  });
  return (mutant) => {
    const { faultOf, lines } = makerOf(mutant.file);
    const fault = faultOf(mutant);
    return {
      ...fault,
      mutant: { ...mutant, diff: diffOf({ ...mutant, replacement: fault.edits[0]?.text }, lines) },
    };
  };
}

export async function faultsIn(
  context: Context,
  plan: DrivenPlan,
  targets: MutationTargets,
): Promise<MadeFault[]> {
  const scripts = Object.entries(targets).filter(([file]) => isScript(file));
  if (scripts.length === 0) return [];
  const { mutants } = await listMutants(context, plan, Object.fromEntries(scripts));
  return mutants.filter(({ status }) => status !== 'ignored').map(maker(context));
}
