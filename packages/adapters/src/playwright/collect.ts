import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { checkError, CheckFailure, firstLine, listSome } from '@codedecay/core';
import type { CommandResult, Failure, Folder, TestResult } from '@codedecay/core';
import { hasRun, placeInside, readReport } from '@codedecay/suites';
import { requirePackages } from '../install';
import { exitFailure, type CollectContext, type Collected } from '../adapter';
import { readPlaywrightJson, type PlaywrightRun, type PlaywrightTest } from '../formats/playwright-json';
import { playwrightCommand } from './browsers';
import { runnerPackage } from './detect';
import { runsOf, type ConfigsPlan, type PlaywrightPlan } from './plan';

type Context = CollectContext<PlaywrightPlan>;
type Outcome = { tests: TestResult[]; failure?: Failure };

const NO_TESTS = /^(Error: )?No tests found/m;
const NO_BROWSER =
  /^(\w*Error: )?browserType\.\w+: .*(executable doesn't exist|distribution '.+' is not found)/i;
const NO_LIBRARIES = /Host system is missing dependencies to run browsers/;

export async function collectPlaywright(context: Context): Promise<Collected> {
  const { plan } = context;
  context.requireCommands();
  return 'command' in plan ? runOwnCommand(context, plan.command) : runConfigs(context, plan);
}

async function runConfigs(context: Context, plan: ConfigsPlan): Promise<Collected> {
  const { folder, scratch } = context;
  requirePackages(folder, [runnerPackage(folder)]);
  const missing = plan.configs.find((config) => !folder.has(config));
  if (missing) {
    throw new CheckFailure(
      'missing-config',
      `There is no ${folder.relative(missing)}. Mend the "config" key.`,
    );
  }

  const outcomes: Outcome[] = [];
  for (const { command, config, report } of runsOf(plan, folder, scratch)) {
    // Releases before 1.45 know only the second variable.
    const env = { PLAYWRIGHT_JSON_OUTPUT_FILE: report, PLAYWRIGHT_JSON_OUTPUT_NAME: report };
    const result = await context.run(command, { env });
    const { tests, failure } = existsSync(report)
      ? await outcomeOf(context, [report], result)
      : { tests: [], failure: noReport(result) };
    const label = plan.configs.length > 1 ? `${config}: ` : '';
    outcomes.push({
      tests: tests.map((test) => ({ ...test, name: label + test.name })),
      failure: failure && { ...failure, message: label + failure.message },
    });
  }
  const hint = `Not run: ${listSome(plan.passedOver)}. List the configs that you want under the "config" key.`;
  return {
    tests: outcomes.flatMap(({ tests }) => tests),
    failure: outcomes.find(({ failure }) => failure)?.failure,
    warnings: plan.passedOver.length > 0 ? [hint] : [],
  };
}

async function runOwnCommand(context: Context, command: string): Promise<Collected> {
  const { scratch } = context;
  const reporter = placeInside(import.meta.dirname, 'playwright-reporter.inside.cjs', scratch);
  const result = await context.run(command, { env: { PW_TEST_REPORTER: reporter } });

  const reports = readdirSync(scratch).filter((name) => name.startsWith('report-'));
  if (reports.length > 0)
    return outcomeOf(
      context,
      reports.sort().map((name) => join(scratch, name)),
      result,
    );

  const output = `${result.stdout}\n${result.stderr}`;
  const isAllSkipped = /^ +\d+ skipped$/m.test(output) && !/^ +\d+ (passed|failed|flaky)\b/m.test(output);
  if (NO_TESTS.test(output) || isAllSkipped) return { failure: nothingChecked(isAllSkipped) };
  return {
    failure: exitFailure(result),
    warnings: ['Only the exit code was seen: the command started no Playwright run that reported its tests.'],
  };
}

async function outcomeOf(context: Context, reports: string[], result: CommandResult): Promise<Outcome> {
  const runs = await Promise.all(
    reports.map((report) => readReport(report, (path) => readPlaywrightJson(path, context.resolve))),
  );
  const run = { tests: runs.flatMap(({ tests }) => tests), errors: runs.flatMap(({ errors }) => errors) };

  // Playwright reports a missing browser as a failure of every test that needs one.
  const needsSetup = ({ message = '' }) => NO_BROWSER.test(message) || NO_LIBRARIES.test(message);
  const setup = [...run.tests, ...run.errors].find(needsSetup);
  const tests = [
    ...run.tests.filter((test) => !needsSetup(test)).map((test) => withArtifacts(test, context)),
    ...run.errors
      .filter((error) => error.file && !needsSetup(error))
      .map((error): TestResult => ({ ...error, name: error.file ?? '', status: 'broken' })),
  ];
  return {
    tests,
    failure: setup ? missingBrowser(setup.message ?? '', context.folder) : failureOf(run, tests, result),
  };
}

function failureOf(
  { errors }: PlaywrightRun,
  tests: TestResult[],
  result: CommandResult,
): Failure | undefined {
  if (tests.some(({ status }) => status === 'failed' || status === 'broken')) return undefined;
  const error = errors.find(({ message }) => !NO_TESTS.test(message));
  if (error) {
    const message = `It could not finish: ${firstLine(error.message)}`;
    return checkError('internal-error', message);
  }
  return tests.some(hasRun) ? exitFailure(result) : nothingChecked(tests.length > 0);
}

function withArtifacts({ attachments, ...test }: PlaywrightTest, context: Context): TestResult {
  const artifacts = attachments.flatMap((path) => {
    try {
      return context.keepArtifact(path);
    } catch {
      // An attachment that is gone, or that lies outside the workspace, must not hide the test's result.
      return [];
    }
  });
  return artifacts.length > 0 ? { ...test, artifacts } : test;
}

function missingBrowser(cause: string, folder: Folder): Failure {
  const lacksLibraries = NO_LIBRARIES.test(cause);
  const install = playwrightCommand(folder, lacksLibraries ? 'install-deps' : 'install');
  const problem = lacksLibraries ? 'lacks system libraries' : `is not installed (${firstLine(cause)})`;
  return checkError('missing-tool', `Its browser ${problem}. Run: ${install}`);
}

function nothingChecked(isAllSkipped: boolean): Failure {
  const message = isAllSkipped
    ? 'It ran no test: every one is skipped.'
    : "It found no tests. Check the config's testDir, and any filter in the command.";
  return checkError('no-evidence', message);
}

function noReport({ exitCode, stderr }: CommandResult): Failure {
  const cause = firstLine(stderr) || 'Its output may say why.';
  const message = `It exited with code ${exitCode} and left no report. ${cause}`;
  return checkError('no-evidence', message);
}
