import { readFileSync } from 'node:fs';
import { CheckFailure, isAlive, isTried, memoize, plural, unique } from '@codedecay/core';
import type { Mutant, MutationTargets } from '@codedecay/core';
import type { CollectContext, Collected } from '../adapter';
import { diffOf } from '../formats/mutation-json';
import { hasFailed, runnerOf, shownCommand } from '../suites';
import { Budget, failedTests, FaultTrials, type Fault, type Killer } from '../trials';
import { faultMaker } from './faults';
import type { DrivenPlan } from './plan';
import { publishReport } from './report';
import { runStryker, type StrykerResult } from './run-stryker';
import { findInstallProblem, whyNotInProcess } from './setup';

type Context = CollectContext<unknown>;

export type Mutated = Collected & { mutants: Mutant[] };

/** Flags that would win over the generated config, and undo what it guards. */
const REFUSED_FLAG = /^--(inPlace|incremental|reporters|tempDirName|mutate)(=|$)|^-m/;

/**
 * Tries the mutants that lie wholly inside the targets. Stryker makes them and, where its plugin can run the
 * suite, tries them first. Whatever it then claims is checked through the suite's own command, unless
 * `trustsSurvivors` spares the survivors that.
 */
export async function mutate(
  context: Context,
  plan: DrivenPlan,
  targets: MutationTargets,
  { trustsSurvivors = false } = {},
): Promise<Mutated> {
  if (Object.values(targets).every((ranges) => ranges.length === 0))
    return { mutants: [], skipped: `There is nothing to mutate${context.focus ? ' in this change' : ''}.` };

  const budget = new Budget(plan.budgetMs, context.check.timeoutMs);
  // With its byte order mark, which Stryker counts as a column.
  const textOf = memoize((file: string) => readFileSync(context.folder.workspace.path(file), 'utf8'));
  const trials = new FaultTrials(context, budget, textOf);
  const canTry = trials.hasSuites && mayRunSuites(context);
  requireStryker(context, plan, canTry);
  const failing = context.coverageSoFar()?.tests?.filter(hasFailed) ?? [];
  if (failing.length > 0) return { mutants: [], ...failedTests(failing) };

  const request = { targets, budget, leavesTime: canTry, skipped: canTry ? trials.remembered() : [] };
  let detour = canTry ? whyNotInProcess(context.folder, plan.setup) : undefined;
  const fast = detour
    ? undefined
    : await runStryker(context, plan, { ...request, onlyLists: false }).catch((error: unknown) => {
        if (!canTry || !(error instanceof CheckFailure) || error.status !== 'error') throw error;
        detour = `Stryker's ${plan.setup.runner} runner cannot pass the suite`;
      });
  const { skipped, warnings, ...found } =
    fast ?? (await runStryker(context, plan, { ...request, onlyLists: true }));
  if (skipped) return { mutants: [], skipped };

  const mutants = canTry
    ? await confirm(trials, found, { plan, textOf, trustsSurvivors, isFast: fast !== undefined })
    : found.mutants;
  const aboutTests = canTry ? await trials.aboutTests() : {};
  if (aboutTests.failure || aboutTests.skipped) return { mutants: [], ...aboutTests };

  const untried = mutants.filter(({ doubt }) => doubt === 'budget').length;
  if (untried > 0 && !mutants.some(isTried)) throw budget.failure('No mutant was tried', 'stryker');
  const cut =
    untried > 0 && budget.isHard && budget.failure(`${plural(untried, 'mutant')} got no result`, 'stryker');
  return {
    ...aboutTests,
    mutants,
    reports: [publishReport(context, plan, found.reportFile, mutants)],
    warnings: [...warnings, ...(aboutTests.warnings ?? [])],
    summary: mutants.some(isTried) && canTry ? describeWay(context, plan, detour, trials) : undefined,
    failure: cut ? { status: cut.status, mode: cut.mode, message: cut.message } : undefined,
    isProvisional: aboutTests.isProvisional || untried > 0,
  };
}

async function confirm(
  trials: FaultTrials,
  { mutants, traceOf }: Pick<StrykerResult, 'mutants' | 'traceOf'>,
  how: { plan: DrivenPlan; textOf(file: string): string; isFast: boolean; trustsSurvivors: boolean },
): Promise<Mutant[]> {
  const { plan, textOf, isFast, trustsSurvivors } = how;
  const makerOf = memoize((file: string) => faultMaker(file, textOf(file)));
  const faults = new Map<Mutant, Fault>();
  const kills = new Map<Fault, Killer[]>();
  for (const mutant of mutants) {
    const trace = isFast ? traceOf(mutant) : undefined;
    // The user's own checker refused it. A crash of Stryker's runner, though, may be no fault of the mutant.
    const isRefused = mutant.status === 'ignored' || traceOf(mutant)?.failsToCompile;
    if (isRefused || (trace && trustsSurvivors && isAlive(mutant))) continue;
    // Stryker's runners miss a module that a mutant keeps from loading.
    const survivedIn = trace && isAlive(mutant) && !trace.isStatic ? trace.ranBy : undefined;
    const fault = { ...makerOf(mutant.file)(mutant), survivedIn };
    faults.set(mutant, fault);
    if (trace && mutant.status === 'killed') kills.set(fault, trace.killers);
  }

  await trials.vouch(kills, plan.setup.configFile !== undefined);
  const decisions = await trials.decide([...faults.values()]);
  return mutants.map((mutant) => {
    const fault = faults.get(mutant);
    const decision = fault && decisions.get(fault);
    if (!decision) return mutant;
    const { doubt, killedBy, ranBy, ...rest } = mutant;
    const isUnreached = isFast && mutant.status === 'no-coverage' && decision.status === 'survived';
    const replacement = fault.edits[0]?.text;
    return {
      ...rest,
      ...decision,
      ...(isUnreached && !trials.distrustsTool && { status: 'no-coverage' }),
      ranBy: (isFast && ranBy) || (decision.testFiles?.length ? decision.testFiles : undefined),
      diff: diffOf({ ...mutant, replacement }, textOf(mutant.file).split(/\r?\n/)),
    };
  });
}

/** A list of allowed commands from before there were trials may hold only Stryker's. */
function mayRunSuites({ check, folder, requireCommands }: Context): boolean {
  try {
    for (const suite of check.suites)
      requireCommands(shownCommand(suite, folder, { coverage: false, args: [] }));
    return true;
  } catch {
    return false;
  }
}

function requireStryker(context: Context, { setup, args }: DrivenPlan, canTry: boolean): void {
  context.requireCommands();
  const problem = findInstallProblem(context.folder, setup, canTry);
  if (problem) throw new CheckFailure('missing-tool', `${problem.reason} Run: ${problem.install}`);
  if (!setup.runner && !canTry) {
    throw new CheckFailure(
      'missing-config',
      `There is no suite, test script or Stryker config in "${context.folder.root}". Add one, or give stryker a command.`,
    );
  }
  const refused = args.find((arg) => REFUSED_FLAG.test(arg));
  if (refused) {
    throw new CheckFailure(
      'missing-config',
      `CodeDecay sets ${refused} itself. Remove it from stryker's args, or give stryker a command of your own.`,
    );
  }
}

function describeWay(
  { check }: Context,
  { setup }: DrivenPlan,
  detour: string | undefined,
  trials: FaultTrials,
): string {
  const titles = unique(check.suites.map((suite) => runnerOf(suite).title)).join(' and ');
  const own = titles ? `the suite's own command (${titles})` : "other projects' suites";
  if (detour) return `The mutants ran through ${own}, since ${detour}.`;
  return trials.distrustsTool
    ? `The mutants ran through ${own}, since a survivor of Stryker's ${setup.runner} runner did not hold.`
    : `The mutants ran in Stryker's ${setup.runner} runner.`;
}
