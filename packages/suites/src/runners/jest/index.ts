import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { shellCommand } from '@codedecay/core';
import semver from 'semver';
import { readJestJson } from '../../formats/jest-json';
import { readReport } from '../../formats/report-file';
import { placeInside } from '../../inside';
import { isProgram } from '../flags';
import { readAnswer, writeRequest } from '../request';
import { scriptInputs } from '../script-inputs';
import type { SuiteRun, TestRunner } from '../test-runner';
import { readJestArguments, readJestExecutor } from './arguments';

const [REPORTER, FILTER, ...PARTS] = [
  'jest-reporter.inside.cjs',
  'jest-filter.inside.cjs',
  'jest-widen.inside.cjs',
  'jest-warm.inside.cjs',
];

export const jest: TestRunner = {
  name: 'jest',
  title: 'Jest',
  languages: ['javascript'],
  canBeCut: true,
  isolatesFiles: true,
  isTraced: true,
  warmSteps: (_suite, folder) =>
    semver.satisfies(folder.installed('jest') ?? '', '29 - 30') ? ['reload', 'confirm'] : [],
  brokenByCounters: /\bcov_\w+ is not defined|Code generation from strings disallowed/,
  preload: join(import.meta.dirname, 'jest-circus.inside.cjs'),

  recognize: ([program, ...words], folder) =>
    isProgram(program, 'jest') ? readJestArguments(words, folder) : undefined,
  executors: { '@nx/jest:jest': readJestExecutor, '@nrwl/jest:jest': readJestExecutor },
  findConfig: (folder) =>
    folder.find(/^jest\.config\.([cm]?[jt]s|json)$/)[0] ??
    (folder.manifest['jest'] ? 'package.json' : undefined),
  // As Nx's own Jest target does: ts-node cannot load a config under a workspace's `nodenext` options.
  env: (folder, configFile): Record<string, string> =>
    configFile?.endsWith('ts') && folder.workspace.has('nx.json')
      ? {
          TS_NODE_COMPILER_OPTIONS:
            '{"moduleResolution":"node10","module":"commonjs","customConditions":null}',
        }
      : {},

  packages: () => ['jest'],
  inputs: scriptInputs,

  // Jest takes one filter, and the user's own may be what tells tests from other files.
  canSelect: ({ options }) => !options?.['hasOwnFilter'],
  currentTestFile: () => 'process.codedecayJest?.().testFile',
  prepare(run, context) {
    for (const name of [REPORTER, FILTER, ...PARTS]) placeInside(import.meta.dirname, name, run.out);
    writeRequest(run, context);
  },

  command(run) {
    const { suite, out, only, args } = run;
    const config = suite.configFile && !suite.options?.['hasInlineConfig'] ? suite.configFile : undefined;
    const ours = [
      ...(config ? [`--config=${posix.relative(suite.cwd, config)}`] : []),
      '--json',
      `--outputFile=${out}/tests.json`,
      '--testLocationInResults',
      '--passWithNoTests',
      // A filter narrows whatever the user's own patterns choose. More patterns would add to it.
      ...(only ? [`--filter=${out}/${FILTER}`] : []),
      // Our own flags part `args` from the flags before and after them that take a list.
      ...args,
      // With `bail`, Jest would exit before it writes its results.
      '--bail=0',
      ...coverageFlags(run),
      '--reporters=default',
      `--reporters=${out}/${REPORTER}`,
    ];
    return ['jest', ...suite.args, shellCommand(ours)].join(' ');
  },

  handCommand: ({ configFile, cwd, args, options }, files) => {
    const config =
      configFile && !options?.['hasInlineConfig'] ? [`--config=${posix.relative(cwd, configFile)}`] : [];
    return [
      shellCommand(['jest', ...config, ...(files.length > 0 ? ['--runTestsByPath', ...files] : [])]),
      ...args,
    ].join(' ');
  },
  async read({ out }, _result, { resolve }) {
    const path = join(out, 'tests.json');
    if (!existsSync(path)) return undefined;
    return {
      tests: await readReport(path, () => readJestJson(path, resolve)),
      reports: [{ absolutePath: join(out, 'coverage-final.json'), named: true }],
      ...readAnswer(out),
    };
  },
};

function coverageFlags({ coverage, suite, cache, isUninstrumented }: SuiteRun): string[] {
  const cached = cache ? [`--cacheDirectory=${cache}/jest`] : [];
  if (!coverage) return ['--coverage=false', ...cached];
  const measure = ['--coverage', '--coverageReporters=none', '--coverageThreshold={}'];
  if (isUninstrumented) return [...measure, '--coverageProvider=v8', ...cached];
  if (coverage === 'own' || suite.cut) return [...measure, ...cached];
  // V8's provider cannot be led outside `rootDir`. And Jest's usual cache holds those files uninstrumented.
  const folder = join(cache ?? tmpdir(), `codedecay-jest-${process.getuid?.() ?? 'user'}`);
  return [...measure, '--coverageProvider=babel', `--cacheDirectory=${folder}`];
}
