import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { shellCommand, toPosix } from '@codedecay/core';
import { placeInside } from '../../inside';
import { measuredByC8, prepareC8, readC8 } from '../c8';
import { isProgram, readFlags, type FlagTable } from '../flags';
import { readListedTests } from '../listed-tests';
import type { TestRunner } from '../test-runner';

const REPORTER = 'node-test-reporter.inside.mjs';
const FORCED_EXIT =
  'With --test-force-exit, Node can end before it has reported every test, so some results may be missing. Close what keeps the tests running, and remove that flag.';

const FLAGS: FlagTable = {
  dropped: {
    switch: 'watch experimentalTestCoverage testUpdateSnapshots',
    value: 'testReporter testReporterDestination testShard testCoverage*',
  },
  kept: {
    value: `import require r loader experimentalLoader conditions C envFile testNamePattern testSkipPattern
      testConcurrency testTimeout testIsolation experimentalTestIsolation testGlobalSetup envFileIfExists
      disableWarning tsconfig`,
  },
};

/** What the starting process itself acts on, and would not apply to a later run. */
const ONLY_AT_START = /test-(timeout|isolation|global-setup|force-exit)|config-file/;

export const nodeTest: TestRunner = {
  name: 'node-test',
  title: 'node --test',
  isolatesFiles: true,
  ...measuredByC8,
  warmSteps: ({ args }) => (args.some((arg) => ONLY_AT_START.test(arg)) ? [] : ['confirm']),

  recognize([program, ...words]) {
    if (!isProgram(program, 'node', 'tsx') || !words.some(({ value }) => value === '--test'))
      return undefined;
    const { flags, operands } = readFlags(words, FLAGS);
    const files = operands.map(({ text }) => text);
    return { args: flags, options: { files, ...(isProgram(program, 'tsx') && { program: 'tsx' }) } };
  },

  packages: (suite, folder, coverage) => [
    ...[suite.options?.['program'] ?? []].flat(),
    ...measuredByC8.packages(suite, folder, coverage),
  ],

  currentTestFile: ({ args }) =>
    args.some((arg) => /test-isolation/.test(arg))
      ? undefined
      : 'process.env.NODE_TEST_CONTEXT && process.argv[1]',
  prepare(run, context) {
    placeInside(import.meta.dirname, REPORTER, run.out);
    const env = { ...process.env, ...run.suite.env, ...prepareC8(run, context) };
    // Node wants as many destinations as reporters, wherever they are named.
    return { NODE_OPTIONS: env['NODE_OPTIONS']?.replace(/--test-reporter(-destination)?[= ]\S+/g, '') };
  },

  command({ suite, out, only, args, warm }) {
    // Node imports it, and would take the `C:` of a path for a URL's scheme.
    const path = posix.join('/', toPosix(out), REPORTER).replace(/[%#?]/g, encodeURIComponent);
    const reporters = [
      '--test-reporter=spec',
      '--test-reporter-destination=stdout',
      `--test-reporter=file://${path}`,
      '--test-reporter-destination=stderr',
    ];
    // Node reads no option that follows a file.
    const isOption = (arg: string) => arg.startsWith('-');
    // To stay warm, it is given a file with no tests.
    const chosen = warm ? [`${out}/warm.inside.cjs`] : only?.map((file) => posix.relative(suite.cwd, file));
    const files = chosen
      ? [shellCommand(chosen.map(asOperand))]
      : [...[suite.options?.['files'] ?? []].flat(), shellCommand(args.filter((arg) => !isOption(arg)))];
    const program = String(suite.options?.['program'] ?? 'node');
    const node = shellCommand([program, ...reporters, ...args.filter(isOption)]);
    return [node, ...suite.args, ...files].join(' ').trim();
  },

  handCommand: ({ args, options }, files) =>
    [
      options?.['program'] ?? 'node',
      args,
      files.length > 0 ? shellCommand(files.map(asOperand)) : (options?.['files'] ?? []),
    ]
      .flat()
      .join(' '),
  async read(run, _result, context) {
    const path = join(run.out, 'tests.json');
    if (!existsSync(path)) return undefined;
    const tests = await readListedTests(path, context.resolve);
    const isForced = [...run.suite.args, ...run.args].includes('--test-force-exit');
    return { tests, warnings: isForced ? [FORCED_EXIT] : [], ...readC8(run, context) };
  },
};

/** After version 20, Node reads a file's name as a glob, and a glob that matches nothing is no error. */
function asOperand(file: string): string {
  return parseInt(process.versions.node) > 20 ? file.replace(/[[*?{(]/g, '[$&]') : file;
}
