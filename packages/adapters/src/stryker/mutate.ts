import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CheckFailure, isKilled, isTried, listSome, readJsonIfValid, unique } from '@codedecay/core';
import type { CommandResult, Mutant } from '@codedecay/core';
import { exitFailure, type CollectContext } from '../adapter';
import { runForReports } from '../reports';
import { explainMissingReport, foundNoTests } from './missing-report';
import { strykerCommand, type DrivenPlan, type StrykerPlan } from './plan';
import { readMutants, type Mutated } from './report';
import { findInstallProblem } from './setup';
import { EXCLUDED_FILE, writeWrapper, type Targets } from './wrapper';

export type { StrykerPlan } from './plan';
export type { MutationRange } from './ranges';

type Context = CollectContext<unknown>;

/** Flags that would win over the generated config, and undo what it guards. */
const REFUSED_FLAG = /^--(inPlace|incremental|reporters|tempDirName|mutate)(=|$)|^-m/;

const NOTHING_REACHED =
  'No test reaches any mutant. If tests do cover these lines, they may not be loading the mutated code: check that they import it by a relative path, not by its package name.';

/**
 * Tries the mutants that lie wholly inside the targets, in `context.folder`, and writes only under
 * `context.scratch`, which must be empty. Throws a `CheckFailure` where Stryker breaks, or a test fails with no mutant in place.
 */
export async function mutate(
  context: Context,
  plan: StrykerPlan,
  { targets }: { targets: Targets },
): Promise<Mutant[]> {
  if (plan.mode !== 'driven') throw new Error("the user's own Stryker command cannot be given targets");
  const { mutants, failure } = await runStryker(context, { ...plan, reportPath: undefined }, targets);
  if (failure) throw new CheckFailure(failure.mode, failure.message, failure.status);
  return mutants;
}

export async function runStryker(context: Context, plan: DrivenPlan, targets: Targets): Promise<Mutated> {
  if (Object.values(targets).every((ranges) => ranges.length === 0)) {
    return { mutants: [], skipped: `There is nothing to mutate${context.focus ? ' in this change' : ''}.` };
  }
  requireStryker(context, plan);
  const related = await runOnce(context, plan, targets, { allTests: false });
  // Stryker stops when no test imports a target. With all the tests, it gets as far as listing the mutants.
  const { result, mutated } =
    !related.mutated && foundNoTests(related.result)
      ? await runOnce(context, plan, targets, { allTests: true })
      : related;
  return mutated ?? { mutants: [], ...(await explainMissingReport(context, plan.setup, result)) };
}

function requireStryker(context: Context, { setup, args }: DrivenPlan): void {
  context.requireCommands();
  const problem = findInstallProblem(context.folder, setup);
  if (problem) throw new CheckFailure('missing-tool', `${problem.reason} Run: ${problem.install}`);
  if (!setup.runner) {
    throw new CheckFailure(
      'missing-config',
      `There is no Jest or Vitest setup, test script or Stryker config in "${context.folder.root}". Add one, or give stryker a command.`,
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

async function runOnce(
  context: Context,
  { setup, args, reportPath }: DrivenPlan,
  targets: Targets,
  { allTests }: { allTests: boolean },
): Promise<{ result: CommandResult; mutated?: Mutated }> {
  const { folder, cores } = context;
  const out = join(context.scratch, allTests ? 'all-tests' : '.');
  mkdirSync(out, { recursive: true });
  const reportFile = reportPath ? resolve(folder.workspaceRoot, reportPath) : join(out, 'mutation.json');
  writeWrapper(folder, setup, { out, targets, reportFile, cores, allTests });

  const { result, found } = await runForReports(context, reportPath ? [reportPath] : [], () =>
    context.run(strykerCommand(out, args), { cwd: folder.path(), env: setup.tests?.env }),
  );
  const excluded = readJsonIfValid<string[]>(join(out, EXCLUDED_FILE)) ?? [];
  const leftOut = `The "mutate" list of ${setup.configFile} leaves out ${listSome(excluded)}.`;
  if (excluded.length === Object.keys(targets).length)
    return { result, mutated: { mutants: [], skipped: leftOut } };
  // The scratch folder starts empty, so a report there is this run's.
  const [location] = !reportPath && existsSync(reportFile) ? [{ absolutePath: reportFile }] : found;
  if (!location) return { result };

  const { report, observed } = await readMutants(location, context);
  const { mutants, warnings = [] } = observed;
  // Where the tests reach no mutant at all, Stryker takes coverage to be off and calls them survivors.
  const isUnreached = report.reachesNothing && mutants.some(isTried) && !mutants.some(isKilled);
  const mutated = {
    ...observed,
    ...(isUnreached && { mutants: mutants.map(asUnreached), summary: NOTHING_REACHED }),
    warnings: [...warnings, ...(excluded.length > 0 ? [leftOut] : []), ...unseenFiles(result)],
    failure: observed.failure ?? exitFailure(result, 'error'),
  };
  return { result, mutated };
}

/** A file that Stryker does not find would otherwise look like one with nothing to mutate. */
function unseenFiles({ stdout }: CommandResult): string[] {
  const matches = stdout.matchAll(/Glob pattern ".*\/(.+?)(?::[\d:-]+)?" did not result in any files/g);
  const names = unique([...matches].map(([, name = '']) => name));
  return names.length > 0 ? [`Stryker did not find ${listSome(names)}. Check its ignorePatterns.`] : [];
}

function asUnreached(mutant: Mutant): Mutant {
  return mutant.status === 'survived' ? { ...mutant, status: 'no-coverage' } : mutant;
}
