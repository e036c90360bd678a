import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { shellCommand, toPosix, type PathResolver, type TestResult } from '@codedecay/core';
import * as z from 'zod';
import { readJsonReport, readReport } from '../../formats/report-file';
import { placeInside } from '../../inside';
import { measuredByC8, prepareC8, readC8 } from '../c8';
import { isProgram, readFlags, type FlagTable } from '../flags';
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

const results = z.array(
  z.object({
    name: z.string(),
    file: z.string().optional(),
    line: z.number().optional(),
    status: z.enum(['passed', 'failed', 'skipped', 'todo']),
    durationMs: z.number().optional(),
    message: z.string().optional(),
    stderr: z.string().optional(),
  }),
);

export const nodeTest: TestRunner = {
  name: 'node-test',
  title: 'node --test',
  isolatesFiles: true,
  ...measuredByC8,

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

  command({ suite, out, only, args }) {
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
    const files = only
      ? [shellCommand(only.map((file) => asOperand(posix.relative(suite.cwd, file))))]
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
    const tests = await readReport(path, () => readResults(path, context.resolve));
    const isForced = [...run.suite.args, ...run.args].includes('--test-force-exit');
    return { tests, warnings: isForced ? [FORCED_EXIT] : [], ...readC8(run, context) };
  },
};

/** After version 20, Node reads a file's name as a glob, and a glob that matches nothing is no error. */
function asOperand(file: string): string {
  return parseInt(process.versions.node) > 20 ? file.replace(/[[*?{(]/g, '[$&]') : file;
}

function readResults(path: string, resolve: PathResolver): TestResult[] {
  return readJsonReport(path, results, 'a list of test results').flatMap(
    ({ stderr, ...test }): TestResult[] => {
      const file = test.file && resolve(test.file);
      // A file that holds no test, or that did not load, is reported as one test with the file's name.
      if (!file || resolve(test.name) !== file) return [{ ...test, file }];
      return test.status === 'failed'
        ? [{ name: file, file, status: 'broken', message: stderr ?? test.message }]
        : [];
    },
  );
}
