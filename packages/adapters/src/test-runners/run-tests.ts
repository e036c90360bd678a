import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CheckFailure, languageOf, LineTableBuilder, outlineOf, readText, splitLines } from '@codedecay/core';
import type { Coverage, FileCoverage, Folder, TestResult } from '@codedecay/core';
import { exitFailure, type CollectContext, type Collected } from '../adapter';
import { readCoverageReports } from '../formats/coverage-reports';
import { readReport } from '../formats/report-file';
import { testRunners } from './detect';
import type { RunnerSetup } from './test-runner';

export interface TestRunOptions {
  coverage: boolean;
  args?: string[];
  env?: NodeJS.ProcessEnv;
}

export function runnerVersions(folder: Folder, setup: RunnerSetup): Record<string, string> {
  return folder.installedVersions(testRunners[setup.runner].packages(folder, setup));
}

export function hasRun({ status }: TestResult): boolean {
  return status !== 'skipped' && status !== 'todo';
}

/** Runs a project's tests in `context.folder` with its own runner, and reads each test's result. Each run needs a `context.scratch` of its own. */
export async function runTests(
  context: CollectContext<unknown>,
  setup: RunnerSetup,
  options: TestRunOptions,
): Promise<Collected & { tests: TestResult[] }> {
  const { folder } = context;
  const runner = testRunners[setup.runner];
  const needed = runner.packages(folder, setup).filter((name) => options.coverage || name === runner.name);
  context.requireCommands();
  context.requirePackages(needed, runner.installAs(folder, needed));

  const out = context.scratch;
  writeFileSync(join(out, runner.reporter.file), runner.reporter.source);
  const command = runner.command(setup, { out, coverage: options.coverage, args: options.args ?? [] });
  const result = await context.run(command, {
    cwd: folder.path(),
    env: { ...setup.env, ...context.check.testEnv, ...options.env },
  });

  if (!existsSync(join(out, 'tests.json'))) {
    throw new CheckFailure(
      'no-evidence',
      `${runner.title} exited with code ${result.exitCode} before it reported on any test. Its output says why.`,
    );
  }
  const tests = await readReport(join(out, 'tests.json'), () => runner.readTests(out, context.resolve));
  const hasFailed = tests.some(({ status }) => status === 'failed' || status === 'broken');
  const failure = hasFailed ? undefined : exitFailure(result);
  if (!options.coverage) return { tests, failure };

  const report = join(out, 'coverage', 'coverage-final.json');
  if ((hasFailed || failure) && !existsSync(report)) return { tests, failure };
  // Loading a file of skipped tests runs the top of each module, which proves nothing.
  const found = tests.some(hasRun) ? [{ absolutePath: report, named: true }] : [];
  const { coverage, reports } = await readCoverageReports(found, context);
  const testFiles = new Set(tests.map(({ file = '' }) => folder.workspace.path(file)));
  const isExcluded = runner.readExclusions(out);
  return {
    tests,
    failure,
    reports,
    coverage: completed(coverage, (path) => testFiles.has(path) || isExcluded(path), context),
  };
}

/** Runners measure only the files that a test loads. The rest are uncovered, unless the user excludes them. */
function completed(
  { files: measured }: Coverage,
  isExcluded: (path: string) => boolean,
  context: CollectContext<unknown>,
): Coverage {
  const files: Record<string, FileCoverage> = {};
  const excluded: string[] = [];
  for (const file of context.sourceFiles()) {
    const path = context.folder.workspace.path(file);
    const coverage = measured[file];
    if (coverage) files[file] = checkedAgainst(readText(path), file, coverage);
    else if (languageOf(file) !== 'javascript') continue;
    else if (isExcluded(path)) excluded.push(file);
    else files[file] = neverLoaded(file, readText(path));
  }
  return { files, languages: ['javascript'], excluded };
}

function checkedAgainst(text: string, file: string, coverage: FileCoverage): FileCoverage {
  const { length } = splitLines(text);
  if (coverage.lines.length <= length + 1) return coverage;
  throw new CheckFailure(
    'no-evidence',
    `Coverage names line ${coverage.lines.length} of ${file}, which has ${length}: these are compiled lines. Turn on source maps in the test runner's transformer.`,
  );
}

function neverLoaded(file: string, text: string): FileCoverage {
  const table = new LineTableBuilder();
  for (const line of outlineOf(file, text).code) table.add(line, false);
  return { lines: table.build() };
}
