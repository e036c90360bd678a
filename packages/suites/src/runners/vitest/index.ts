import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  CheckFailure,
  installCommand,
  readJsonIfValid,
  referencedFiles,
  shellCommand,
  writeAtomically,
  type Folder,
} from '@codedecay/core';
import semver from 'semver';
import { placeInside } from '../../inside';
import { isProgram } from '../flags';
import { readListedTests } from '../listed-tests';
import { readAnswer, writeRequest } from '../request';
import { scriptInputs } from '../script-inputs';
import type { TestRunner, TypeCheck } from '../test-runner';
import { findVitestConfig, readVitestArguments, readVitestExecutor } from './arguments';
import { installIn, isInstalled, providerFlags, providerPackage } from './provider';

const REPORTER = 'vitest-reporter.inside.mjs';
/** Vite 6 refuses to serve a file outside the workspace. What lies in a `node_modules`, Vitest leaves to Node. */
const ENTRY = 'node_modules/reporter.mjs';
const PARTS = ['results', 'warm', 'reload', 'types', 'browser'].map((name) => `vitest-${name}.inside.mjs`);

export const vitest: TestRunner = {
  name: 'vitest',
  title: 'Vitest',
  languages: ['javascript'],
  canBeCut: true,
  isolatesFiles: true,
  isTraced: true,
  mayLeaveNode: true,
  warmSteps: (_suite, folder) =>
    semver.satisfies(folder.installed('vitest') ?? '', '1 - 5') ? ['reload', 'confirm'] : [],

  recognize: ([program, ...words], folder) =>
    isProgram(program, 'vitest') ? readVitestArguments(words, folder) : undefined,
  executors: { '@nx/vitest:test': readVitestExecutor, '@nx/vite:test': readVitestExecutor },
  findConfig: findVitestConfig,

  packages: (suite, folder, coverage) => ['vitest', ...(coverage ? [providerPackage(suite, folder)] : [])],
  installAs,
  isInstalled,
  installIn,
  inputs(suite, folder) {
    // Without a config of its own, Vitest takes the nearest one above.
    const inherited = suite.configFile ? undefined : findVitestConfig(folder.workspace);
    return [
      ...scriptInputs(suite, folder),
      ...referencedFiles(folder.workspace, inherited ? [inherited] : []),
    ];
  },

  currentTestFile: () =>
    '(({ config, filepath } = {}) => (config?.isolate === false ? undefined : filepath))(globalThis.__vitest_worker__)',
  prepare(run, context) {
    for (const name of [REPORTER, ...PARTS]) placeInside(import.meta.dirname, name, run.out);
    writeAtomically(join(run.out, ENTRY), `export { default } from '../${REPORTER}';\n`);
    writeRequest(run, context);
  },

  command({ suite, folder, out, coverage, args, warm }) {
    const results = [
      ...(warm ? [] : ['--reporter=default', '--includeTaskLocation']),
      `--reporter=${out}/${ENTRY}`,
      '--passWithNoTests',
    ];
    const measure = coverage
      ? [
          '--coverage.enabled',
          '--coverage.reporter=json',
          `--coverage.reportsDirectory=${out}/coverage`,
          '--coverage.reportOnFailure',
          ...providerFlags(suite, folder),
        ]
      : ['--coverage.enabled=false'];
    // Vitest before 3 refuses flags that it does not know, and gives no test's line.
    const isKnown = (flag: string) =>
      flag !== '--includeTaskLocation' || !/^[12]\./.test(folder.installed('vitest') ?? '');
    return [
      'vitest run',
      ...suite.args,
      shellCommand([...results.filter(isKnown), ...args, ...measure]),
    ].join(' ');
  },

  handCommand: ({ args }, files) => [shellCommand(['vitest', 'run', ...files]), ...args].join(' '),
  async read({ out, folder }, { stdout, stderr }, { resolve }) {
    const provider = /Cannot find (?:dependency|package) '(@vitest\/coverage-\w+)'/.exec(
      stdout + stderr,
    )?.[1];
    if (provider && !folder.installed(provider)) {
      const install = installCommand(installIn(folder), [installAs(provider, folder)]);
      throw new CheckFailure('missing-tool', `${provider} is not installed. Run: ${install}`);
    }
    const path = join(out, 'tests.json');
    if (!existsSync(path)) return undefined;
    const typeCheck = readJsonIfValid<TypeCheck>(join(out, 'type-check.json'));
    return {
      tests: await readListedTests(path, resolve),
      reports: [{ absolutePath: join(out, 'coverage', 'coverage-final.json'), named: true }],
      typeCheck: typeCheck && {
        files: typeCheck.files.flatMap((file) => resolve(file) ?? []),
        isRefused: typeCheck.isRefused,
      },
      ...readAnswer(out),
    };
  },
};

/** A provider must match Vitest exactly, and Vitest 5 needs Node 22.12. */
function installAs(name: string, folder: Folder): string {
  return `${name}@${folder.installed('vitest') ?? (semver.lt(process.version, '22.12.0') ? '4' : 'latest')}`;
}
