import { readdirSync, writeFileSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import {
  globMatcher,
  groupBy,
  readJsonIfValid,
  readTextIfPresent,
  referencedFiles,
  shellCommand,
} from '@codedecay/core';
import type { Folder, Suite, TestResult } from '@codedecay/core';
import { readJestJson } from '../../formats/jest-json';
import { readReport } from '../../formats/report-file';
import { placeInside } from '../../inside';
import { isProgram } from '../flags';
import { readListedTests } from '../listed-tests';
import { readAnswer } from '../request';
import { scriptInputs } from '../script-inputs';
import { addDroppedFunctions, type MeasuredFile } from '../source-functions';
import type { SuiteRun, TestRunner } from '../test-runner';
import { vitest } from '../vitest';
import { providerPackage } from '../vitest/provider';
import { BUILDERS, readAngularExecutor, readNgArguments, type AngularOptions } from './targets';

const CONFIGS = { vitest: 'angular-vitest.inside.mjs', karma: 'angular-karma.inside.cjs' };
const EXECUTOR = 'angular-executor.inside.cjs';
/** An error of esbuild or of webpack, with the file that it is in. */
const COMPILE_ERROR =
  /\[ERROR\] (?<message>.*)\n(?:.+\n)*\n +(?<file>\S+):(?<line>\d+):\d+:|Error: (\S+):(\d+):\d+ - error (.*)/g;

export const angular: TestRunner = {
  name: 'angular',
  title: 'ng test',
  languages: ['javascript'],

  recognize: ([program, ...words], folder) =>
    isProgram(program, 'ng') ? readNgArguments(words, folder) : undefined,
  executors: Object.fromEntries(
    BUILDERS.map((name) => [name, (options, project) => readAngularExecutor(name, options, project)]),
  ),

  packages(suite, folder, coverage) {
    const { builder, engine, runnerConfig } = optionsOf(suite);
    const measurer =
      engine === 'karma' ? 'karma-coverage' : providerPackage({ ...suite, configFile: runnerConfig }, folder);
    return [builder.replace(/:.*/, ''), engine, ...(coverage ? [measurer] : [])];
  },
  installAs: (name, folder) => (name.includes('vitest') && vitest.installAs?.(name, folder)) || name,
  inputs: (suite, folder) => [
    ...scriptInputs(suite, folder),
    ...referencedFiles(folder.workspace, [optionsOf(suite).runnerConfig ?? []].flat()),
  ],

  // Karma is given its files by `--include`, and fails in each project that has none of them.
  canSelect: (suite) => optionsOf(suite).engine === 'vitest' || optionsOf(suite).roots.length === 1,
  prepare(run, context) {
    const { builder, engine, runnerConfig } = optionsOf(run.suite);
    const { workspace } = run.folder;
    if (engine === 'vitest') void vitest.prepare?.(run, context);
    for (const name of [CONFIGS[engine], EXECUTOR]) placeInside(import.meta.dirname, name, run.out);
    const request = { builder, runnerConfig: runnerConfig && workspace.path(runnerConfig) };
    writeFileSync(join(run.out, 'angular.request.json'), JSON.stringify(request));
    // Within a task, Nx would take a copy for the workspace that started it.
    return { NG_CLI_ANALYTICS: 'false', NX_WORKSPACE_ROOT_PATH: workspace.path(), NX_DAEMON: 'false' };
  },

  command(run) {
    const { suite, out, args } = run;
    const { start, roots } = optionsOf(suite);
    const ours = ourOptions(run);
    if (start === 'executor')
      return shellCommand([
        'node',
        `${out}/${EXECUTOR}`,
        ...roots,
        suite.name,
        JSON.stringify(ours),
        ...args,
      ]);
    const flags = Object.entries(ours).flatMap(([name, values]) =>
      [values].flat().map((value) => `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}=${value}`),
    );
    return ['ng', start, ...suite.args, shellCommand([...args, ...flags])].join(' ');
  },

  handCommand: ({ args }) => ['ng test --watch=false', ...args].join(' '),
  async read({ suite, folder, out }, { stdout, stderr }, { resolve }) {
    const { engine, coverageExclude } = optionsOf(suite);
    // Each project that `ng test` runs writes into a folder of its own.
    const projects = readdirSync(out)
      .filter((name) => name.startsWith('project-'))
      .map((name) => join(out, name))
      .filter((path) => readdirSync(path).includes('tests.json'));
    const broken = compileErrors(stdout + stderr, folder.at(posix.dirname(suite.configFile ?? '.')));
    if (projects.length + broken.length === 0) return undefined;

    const tests = [...broken];
    for (const path of projects.map((project) => join(project, 'tests.json'))) {
      const listed =
        engine === 'karma'
          ? readListedTests(path, resolve)
          : readReport(path, () => readJestJson(path, resolve));
      tests.push(...(await listed));
    }
    const paths = projects.map((project) => join(project, 'coverage', 'coverage-final.json'));
    const reports = paths.map((absolutePath) => ({ absolutePath, named: true }));
    if (engine === 'vitest') {
      paths.forEach(completeReport);
      return { tests, reports, ...readAnswer(out) };
    }
    const isExcluded = globMatcher(coverageExclude);
    return { tests, reports, isExcluded: (path) => isExcluded(relative(folder.workspaceRoot, path)) };
  },
};

function optionsOf({ options }: Suite): AngularOptions {
  return options as unknown as AngularOptions;
}

function ourOptions({ suite, out, coverage, only }: SuiteRun): Record<string, boolean | string | string[]> {
  const { builder, engine } = optionsOf(suite);
  const [config, isMeasured] = [`${out}/${CONFIGS[engine]}`, Boolean(coverage)];
  const own = builder.endsWith(':karma')
    ? { karmaConfig: config, codeCoverage: isMeasured }
    : { runnerConfig: config, coverage: isMeasured };
  const home = posix.dirname(suite.configFile ?? '.');
  const ofEngine =
    engine === 'karma'
      ? { reporters: ['dots', 'codedecay'], include: only?.map((file) => posix.relative(home, file)) }
      : { reporters: ['default'], coverageReporters: ['json'] };
  return JSON.parse(JSON.stringify({ watch: false, progress: false, ...own, ...ofEngine }));
}

/** Angular bundles the tests before Vitest measures them. */
function completeReport(path: string): void {
  const files = readJsonIfValid<Record<string, MeasuredFile>>(path);
  if (!files) return;
  for (const [file, measured] of Object.entries(files))
    addDroppedFunctions(measured, file, readTextIfPresent(file) ?? '');
  writeFileSync(path, JSON.stringify(files));
}

function compileErrors(output: string, home: Folder): TestResult[] {
  const errors = [...stripVTControlCharacters(output).matchAll(COMPILE_ERROR)].map((match) => {
    const { file = match[4] ?? '', line = match[5], message = match[6] } = match.groups ?? {};
    return { file: home.relative(file), line: Number(line), message };
  });
  return [...groupBy(errors, ({ file }) => file)].map(([file, all]) => ({
    name: file,
    file,
    line: all[0]?.line,
    status: 'broken',
    message: all.map(({ message }) => message).join('\n'),
  }));
}
