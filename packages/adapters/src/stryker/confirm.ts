import { isAlive, type Mutant, type TextEdit } from '@codedecay/core';
import { diffOf, type MutationReport } from '../formats/mutation-json';
import type { Fault, FaultTrials, Killer } from '../trials';
import { idOf, onLastOperand } from './faults';
import type { DrivenPlan } from './plan';

/** A mutant as Stryker left it. It has a trace only if Stryker's runner has tried it in this run. */
export type Listed = Mutant & { isRefused: boolean; trace?: ReturnType<MutationReport['traceOf']> };

interface Means {
  plan: DrivenPlan;
  textOf(file: string): string;
  faultOf(mutant: Mutant): Fault;
  trustsSurvivors: boolean;
}

/** Checks what Stryker claims through the suites' own commands, and tries there what it has not. */
export async function confirm(
  trials: FaultTrials,
  mutants: Listed[],
  { plan, textOf, faultOf, trustsSurvivors }: Means,
): Promise<Mutant[]> {
  const faults = new Map<Mutant, Fault>();
  const kills = new Map<Fault, Killer[]>();
  for (const mutant of mutants) {
    const { trace, isRefused } = mutant;
    if (isRefused || (trustsSurvivors && isAlive(mutant))) continue;
    // Stryker's runners miss a module that a mutant keeps from loading.
    const survivedIn = trace && isAlive(mutant) && !trace.isStatic ? trace.ranBy : undefined;
    const fault = { ...faultOf(mutant), survivedIn, hasTimedOut: trace && mutant.status === 'timeout' };
    faults.set(mutant, fault);
    if (trace?.isEndless) trials.noteEndless(fault);
    if (trace && mutant.status === 'killed') kills.set(fault, trace.killers);
  }

  await trials.vouch(kills, [...faults.values()], plan.setup.configFile !== undefined);
  const decisions = await trials.decide([...faults.values()]);
  const variants = new Map<Mutant, Listed>();
  for (const [mutant, fault] of faults) {
    const variant = decisions.get(fault)?.status === 'invalid' && onLastOperand(mutant, textOf(mutant.file));
    const isNew = variant && !mutants.some((other) => idOf(other) === idOf(variant));
    if (isNew) variants.set(mutant, { ...variant, isRefused: false });
  }
  for (const [mutant, variant] of variants)
    faults.set(variant, { ...faultOf(variant), place: faultOf(mutant).edits[0] });
  const further = [...variants.values()].flatMap((one) => faults.get(one) ?? []);
  if (further.length > 0) for (const entry of await trials.decide(further)) decisions.set(...entry);

  return mutants.map((given) => {
    const listed = variants.get(given) ?? given;
    const { isRefused, trace, ...mutant } = listed;
    const fault = faults.get(listed);
    const decision = fault && decisions.get(fault);
    if (!decision) return mutant;
    const { doubt, killedBy, ranBy, ...rest } = mutant;
    const isUnreached = mutant.status === 'no-coverage' && decision.status === 'survived';
    const text = textOf(mutant.file);
    return {
      ...rest,
      ...decision,
      ...(isUnreached && !trials.distrustsTool && { status: 'no-coverage' }),
      edits: isAlive({ ...mutant, ...decision }) ? withoutMark(fault.edits, text) : undefined,
      ranBy: ranBy ?? (decision.testFiles?.length ? decision.testFiles : undefined),
      diff: diffOf({ ...mutant, replacement: fault.edits[0]?.text }, text.split(/\r?\n/)),
    };
  });
}

/** Everything but Stryker reads a file without its byte order mark. */
function withoutMark(edits: TextEdit[], text: string): TextEdit[] {
  const shift = text.startsWith('\uFEFF') ? 1 : 0;
  return edits.map((edit) => ({ ...edit, start: edit.start - shift, end: edit.end - shift }));
}
