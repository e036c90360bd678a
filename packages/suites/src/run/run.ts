import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  CheckFailure,
  fileNameFor,
  LOCAL_FOLDER,
  LONGEST_COMMAND_BYTES,
  withLock,
  type Coverage,
  type Failure,
  type Observations,
  type Suite,
  type TestResult,
} from '@codedecay/core';
import { exitFailure, type SuiteContext, type CommandOptions } from '../context';
import { runnerOf } from '../runners/registry';
import type { SuiteRun, TypeCheck } from '../runners/test-runner';
import { CHILD_COVERAGE, childFolderOf, findAllExcluded, readSuiteCoverage } from './coverage';
import { canSelect, commandOf, findInstallProblem } from './needs';

export interface SuiteOptions
  extends
    Pick<CommandOptions, 'timeoutMs' | 'isUnlisted' | 'env' | 'finishEnv' | 'signal'>,
    Pick<SuiteRun, 'cache' | 'warm' | 'bails'> {
  coverage?: boolean;
  /** Only these test files, workspace-relative. A suite that cannot choose, or name so many, runs them all. */
  files?: string[];
  args?: string[];
}

export interface SuiteResult extends Pick<Observations, 'reports' | 'warnings'> {
  failure?: Failure;
  /** Absent where the runner gives only an exit code. */
  tests?: TestResult[];
  coverage?: Coverage;
  typeCheck?: TypeCheck;
}

/** By these, AVA and others run only a share of their files in a parallel CI job. Our shards split projects. */
const WHOLE_SUITE = Object.fromEntries(
  `CI_NODE_INDEX CI_NODE_TOTAL CIRCLE_NODE_INDEX CIRCLE_NODE_TOTAL BITBUCKET_PARALLEL_STEP
  BITBUCKET_PARALLEL_STEP_COUNT BUILDKITE_PARALLEL_JOB BUILDKITE_PARALLEL_JOB_COUNT SEMAPHORE_CURRENT_JOB
  SEMAPHORE_JOB_COUNT`
    .split(/\s+/)
    .map((name) => [name, undefined]),
);

export function hasRun({ status }: TestResult): boolean {
  return status !== 'skipped' && status !== 'todo';
}

export function hasFailed({ status }: TestResult): boolean {
  return status === 'failed' || status === 'broken';
}

/** Runs a suite in the workspace of `context.folder`. Each run needs a `context.scratch` of its own. */
export async function runSuite(
  context: SuiteContext,
  suite: Suite,
  options: SuiteOptions = {},
): Promise<SuiteResult> {
  requireSuite(context, suite, options.coverage ?? false);
  const build = runnerOf(suite).sharedBuild?.(suite, context.folder.at(suite.cwd));
  if (!build) return runAndRead(context, suite, options);

  const lock = build.workspace.path(`${LOCAL_FOLDER}/builds/${fileNameFor(build.root)}.json`);
  return withLock(lock, { signal: context.signal }, () => runAndRead(context, suite, options));
}

async function runAndRead(
  context: SuiteContext,
  suite: Suite,
  options: SuiteOptions,
  run = shapeOf(context, suite, options),
): Promise<SuiteResult> {
  const runner = runnerOf(suite);
  const env = await runner.prepare?.(run, context);
  const { timeoutMs, isUnlisted, finishEnv, signal } = options;
  const result = await context.run(commandOf(run), {
    ...{ timeoutMs, isUnlisted, finishEnv, signal },
    root: run.folder.workspaceRoot,
    cwd: run.folder.path(),
    env: { ...WHOLE_SUITE, ...suite.env, ...env, ...options.env, [CHILD_COVERAGE]: childFolderOf(run) },
    stdoutFile: runner.stdoutFile && join(run.out, runner.stdoutFile),
  });

  const results = await runner.read(run, result, context);
  if (!results) {
    throw new CheckFailure(
      'no-evidence',
      `${runner.title} exited with code ${result.exitCode} before it reported on any test. Its output says why.`,
    );
  }
  const { tests, typeCheck, warnings } = results;
  if (!run.isUninstrumented && tests?.some(({ message = '' }) => runner.brokenByCounters?.test(message)))
    return runAndRead(context, suite, options, { ...run, isUninstrumented: true });
  const failure = tests?.some(hasFailed) ? undefined : exitFailure(result);
  const isCutShort =
    result.exitCode !== 0 && !results.reports.some(({ absolutePath }) => existsSync(absolutePath));
  if (!run.coverage) return { tests, failure, typeCheck };
  if (isCutShort) return { tests, failure };
  // Loading a file of skipped tests runs the top of each module, which proves nothing.
  const reports = tests && !tests.some(hasRun) ? [] : results.reports;
  const measured = await readSuiteCoverage(context, run, { ...results, reports });
  const isListed = results.hasIncludeList && reports.length > 0 && !suite.cut;
  const unlisted = isListed && findAllExcluded(measured.coverage, context.check.root);
  if (!unlisted) return { tests, failure, typeCheck, warnings, ...measured };

  // A list that matches nothing is a slip, and would let every change pass. A wide run does without it.
  if (run.coverage !== 'wide') return runAndRead(context, suite, options, { ...run, coverage: 'wide' });
  const all = await readSuiteCoverage(context, run, { ...results, isExcluded: undefined });
  const warning = `The coverage settings of ${runner.title} include none of this project's source files, such as ${unlisted}, so all are measured. Mend their list in ${suite.configFile ?? suite.source}.`;
  return { tests, failure, typeCheck, warnings: [...(warnings ?? []), warning], ...all };
}

function requireSuite(context: SuiteContext, suite: Suite, coverage: boolean): void {
  context.requireCommands();
  if (suite.problem) {
    const entry = `projects: { ${JSON.stringify(context.check.project)}: { toolAdapters: { coverage: { command: <a command that writes coverage>, reportPaths: <its report> } } } }`;
    throw new CheckFailure(
      'missing-config',
      `CodeDecay cannot tell how ${suite.source} runs the tests: ${suite.problem}. Write this in its config: ${entry}`,
    );
  }
  const problem = findInstallProblem(suite, context.checkout ?? context.folder, coverage);
  if (problem) throw new CheckFailure('missing-tool', `${problem.reason} Run: ${problem.install}`);
}

function shapeOf(
  { check, folder, checkout, scratch }: SuiteContext,
  suite: Suite,
  options: SuiteOptions,
): SuiteRun {
  const cut = suite.cut && { only: [suite.cut.root], except: suite.cut.except };
  const whole: SuiteRun = {
    suite,
    folder: folder.at(suite.cwd),
    checkout,
    out: scratch,
    coverage: options.coverage ? (check.credits ? 'wide' : 'own') : false,
    args: options.args ?? [],
    cache: options.cache,
    warm: options.warm,
    bails: options.bails,
    ...cut,
  };
  if (!options.files || !canSelect(suite)) return whole;
  const chosen = { ...whole, only: options.files, except: undefined };
  return Buffer.byteLength(commandOf(chosen)) > LONGEST_COMMAND_BYTES ? whole : chosen;
}
