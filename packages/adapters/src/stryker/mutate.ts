import { existsSync, mkdtempSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CheckFailure, keepStart, listSome, readJsonIfValid } from '@codedecay/core';
import type { CommandResult, Mutant } from '@codedecay/core';
import { exitFailure, type CollectContext } from '../adapter';
import { hasRun, runTests } from '../test-runners/run-tests';
import { strykerCommand, type DrivenPlan, type StrykerPlan } from './plan';
import { isKilled, isTried, readMutants, type Mutated } from './report';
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
 * `context.scratch`. Throws a `CheckFailure` where Stryker breaks, or a test fails with no mutant in place.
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
  // Stryker says that no tests ran both for a file that no test imports, and for tests that do not load.
  return (
    (await runOnce(context, plan, targets, { allTests: false })) ??
    (await runOnce(context, plan, targets, { allTests: true })) ??
    (await explainNoTests(context, plan))
  );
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

/** One run of Stryker, or nothing when it found no test to run. */
async function runOnce(
  context: Context,
  { setup, args, reportPath }: DrivenPlan,
  targets: Targets,
  { allTests }: { allTests: boolean },
): Promise<Mutated | undefined> {
  const { folder, cores } = context;
  const out = mkdtempSync(join(context.scratch, 'stryker-'));
  const reportFile = reportPath ? resolve(folder.workspaceRoot, reportPath) : join(out, 'mutation.json');
  writeWrapper(folder, setup, { out, targets, reportFile, cores, allTests });

  let result!: CommandResult;
  const writtenBy = async () => {
    result = await context.run(strykerCommand(out, args), { cwd: folder.path(), env: setup.tests?.env });
  };
  const [kept] = reportPath ? await context.findReports([reportPath], { writtenBy, optional: true }) : [];
  if (!reportPath) await writtenBy();

  const excluded = readJsonIfValid<string[]>(join(out, EXCLUDED_FILE)) ?? [];
  const leftOut = `The "mutate" list of ${setup.configFile} leaves out ${listSome(excluded)}.`;
  if (excluded.length === Object.keys(targets).length) return { mutants: [], skipped: leftOut };

  if (reportPath ? !kept : !existsSync(reportFile)) {
    if (outputOf(result).includes('No tests were executed')) return undefined;
    throw failureWithoutReport(result);
  }
  const { report, observed } = await readMutants(kept ?? { absolutePath: reportFile }, context);
  // Where the tests reach no mutant at all, Stryker takes coverage to be off and calls them survivors.
  const isUnreached =
    report.reachesNothing && observed.mutants.some(isTried) && !observed.mutants.some(isKilled);
  return {
    ...observed,
    mutants: isUnreached ? observed.mutants.map(asUnreached) : observed.mutants,
    warnings: [
      isUnreached ? NOTHING_REACHED : [],
      observed.warnings ?? [],
      excluded.length > 0 ? leftOut : [],
    ].flat(),
    failure: exitFailure(result, 'error'),
  };
}

function asUnreached(mutant: Mutant): Mutant {
  return mutant.status === 'survived' ? { ...mutant, status: 'no-coverage' } : mutant;
}

function outputOf({ stdout, stderr }: CommandResult): string {
  return `${stdout}\n${stderr}`;
}

function failureWithoutReport(result: CommandResult): CheckFailure {
  const output = outputOf(result);
  const failedTest = /tests failed in the initial test run:\s+(.+)/.exec(output)?.[1];
  if (failedTest) {
    return new CheckFailure(
      'nonzero-exit',
      `The test "${failedTest}" fails before any mutant is tried. If it passes outside Stryker, it depends on something that Stryker's copy of the project lacks.`,
      'failed',
    );
  }
  const said = /\bERROR \w+ (.+(?::\s+.+)?)/.exec(output)?.[1]?.replace(/\s+/g, ' ');
  return new CheckFailure(
    'no-evidence',
    `Stryker exited with code ${result.exitCode} and wrote no report. ${said ? `It says: ${keepStart(said, 400)}` : 'Its output may say why.'}`,
  );
}

/** Only the project's own runner can tell having no tests from having tests that do not load. */
async function explainNoTests(context: Context, { setup }: DrivenPlan): Promise<Mutated> {
  const broken = (message: string) => ({ status: 'error', mode: 'no-evidence', message }) as const;
  if (!setup.tests) {
    return {
      mutants: [],
      failure: broken('Stryker found no test to run. Check the test files that its config names.'),
    };
  }
  const scratch = mkdtempSync(join(context.scratch, 'tests-'));
  const { tests, failure } = await runTests({ ...context, scratch }, setup.tests, { coverage: false });
  if (!failure && !tests.some(hasRun)) {
    return { mutants: [], skipped: tests.length > 0 ? 'Every test is skipped.' : 'It has no test files.' };
  }
  const failing = tests.filter(({ status }) => status === 'failed' || status === 'broken');
  const message =
    failure || failing.length > 0
      ? 'Stryker ran no test, and the tests fail without it too. Mend them, or build what they import.'
      : "Stryker ran no test, although the project has tests. They do not load in Stryker's copy of the project: check the runner's config for paths that lead out of it.";
  return { mutants: [], tests: failing, failure: broken(message) };
}
