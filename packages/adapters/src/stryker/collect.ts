import { CheckFailure, isKilled, isTried, plural, type CheckKey, type Folder } from '@codedecay/core';
import { Trials } from '@codedecay/trials';
import { findIdleTests } from './idle-tests';
import { rangesIn } from './ranges';
import type { CollectContext, Collected } from '../adapter';
import type { MutationReport } from '../formats/mutation-json';
import { collectFromReports, runningInCopy } from '../reports';
import { listAhead } from './instrumenter';
import { mutate } from './mutate';
import type { CommandPlan, DrivenPlan, StrykerPlan } from './plan';
import { runStryker } from './run-stryker';
import { failureOf, readMutants } from './report';
import { filesToMutate } from '../mutants';

type Context = CollectContext<StrykerPlan>;

export async function collectStryker(context: Context): Promise<Collected> {
  const { plan } = context;
  context.requireCommands();
  return plan.mode === 'driven' ? fromTargets(context, plan) : fromCommand(context, plan);
}

async function fromTargets(context: Context, plan: DrivenPlan): Promise<Collected> {
  const targets = rangesIn(context.folder, filesToMutate(context), context.change.focus);
  if (Object.values(targets).every((ranges) => ranges.length === 0)) {
    const skipped = `There is nothing to mutate${context.change.focus ? ' in this change' : ''}.`;
    if (plan.runner || !context.change.addedTests) return { skipped };
    const trials = new Trials(context.engine, plan.budgetMs);
    const idleTests = await findIdleTests(context, plan, trials, []);
    return { skipped, idleTests, inputs: trials.report().inputs };
  }
  if (plan.runner) return runStryker(context, plan, targets);
  if ([context, ...context.engine.creditors()].some(({ check }) => check.suites.length > 0))
    return mutate(context, plan, targets);
  if (plan.borrowsSuites)
    return { skipped: "The project has no suite, and no other project's coverage gets credit for it." };
  throw new CheckFailure(
    'missing-config',
    `There is no suite, test script or Stryker config in "${context.folder.root}". Add one, or give stryker a command.`,
  );
}

export function prepareStryker(
  { check: { plan }, focus }: CheckKey<StrykerPlan>,
  folder: Folder,
  lifetime: AbortSignal,
): void {
  const targets = focus ? rangesIn(folder, Object.keys(focus), focus) : {};
  if (plan.mode === 'driven' && Object.keys(targets).length > 0) listAhead(folder, plan, targets, lifetime);
}

function fromCommand(context: Context, { command, reportPath }: CommandPlan): Promise<Collected> {
  return collectFromReports(
    runningInCopy(context, [reportPath, reportPath.replace(/\.json$/, '.html')]),
    { command, patterns: [reportPath] },
    async ([found, ...others], exit) => {
      if (!found || others.length > 0) {
        throw new CheckFailure(
          'missing-config',
          `${reportPath} is more than one file. Set reportPath to the JSON report.`,
        );
      }
      const { report, mutants } = await readMutants(found, context);
      const unfinished = failureOf(report);
      if (!unfinished && !mutants.some(isTried)) {
        throw new CheckFailure(
          'no-evidence',
          `${reportPath} shows no mutant that was tried in this project. Check the "mutate" list of Stryker's config.`,
        );
      }
      return {
        mutants,
        reports: [{ kind: 'mutation-json', path: found.path }],
        warnings: warningsOf(report),
        // Stryker's own threshold looks at the whole project. Which survivors count is for the gate to say.
        failure: unfinished ?? (missesOwnThreshold(report) ? undefined : exit),
      };
    },
  );
}

function missesOwnThreshold({ mutants, breakScore = 0 }: MutationReport): boolean {
  return 100 * mutants.filter(isKilled).length < breakScore * mutants.filter(isTried).length;
}

function warningsOf({ isIncremental, clockTimeouts }: MutationReport): string[] {
  return [
    isIncremental &&
      "The report is incremental, and Stryker keeps an old result even after a test's helper has changed. Run it without --incremental.",
    clockTimeouts > 0 &&
      `${plural(clockTimeouts, 'mutant')} ran out of time, which counts as killed. An overloaded machine can cause that too.`,
  ].filter((warning) => warning !== false);
}
