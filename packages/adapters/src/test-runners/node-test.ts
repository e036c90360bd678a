import { join } from 'node:path';
import { readJsonIfValid, shellCommand, type TestResult } from '@codedecay/core';
import * as z from 'zod';
import { readJsonReport } from '../formats/report-file';
import type { TestRunner } from './test-runner';

/** Node's own reporters give no file or line for a test. */
const RESULTS_REPORTER = `
export default async function* (events) {
  const results = [], parents = [], stderr = {};
  for await (const { type, data } of events) {
    if (type === 'test:stderr') stderr[data.file] = ((stderr[data.file] ?? '') + data.message).slice(-8000);
    if (type === 'test:start') parents.splice(data.nesting, Infinity, data.name);
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    const { error, type: kind } = data.details;
    if (error?.failureType === 'subtestsFailed' || (kind === 'suite' && !error)) continue;
    results.push({
      name: [...parents.slice(0, data.nesting), data.name].join(' > '),
      file: data.file,
      line: data.line,
      status: data.todo ? 'todo' : data.skip ? 'skipped' : error ? 'failed' : 'passed',
      message: error && String(error.cause?.stack ?? error.cause ?? error.message),
    });
  }
  yield JSON.stringify(results.map((result) => ({ ...result, stderr: result.message && stderr[result.file] })));
}`;

const results = z.array(
  z.object({
    name: z.string(),
    file: z.string().optional(),
    line: z.number().optional(),
    status: z.enum(['passed', 'failed', 'skipped', 'todo']),
    message: z.string().optional(),
    stderr: z.string().optional(),
  }),
);

export const nodeTest: TestRunner = {
  name: 'node-test',
  title: 'node --test',
  findConfig: () => undefined,
  argumentsIn: (words) => (words.includes('--test') && words.indexOf('node') + 1) || undefined,
  packages: () => ['c8'],
  installAs: (_, packages) => packages,

  reporter: { file: 'reporter.mjs', source: RESULTS_REPORTER },

  command({ flags }, { out, coverage, args }) {
    const c8 = [
      'c8',
      '--all',
      '--reporter=json',
      `--reports-dir=${out}/coverage`,
      `--temp-directory=${out}/v8`,
      '--check-coverage=false',
    ];
    const node = ['node', '--test-reporter=spec', '--test-reporter-destination=stdout'];
    const reporter = [`--test-reporter=${out}/reporter.mjs`, `--test-reporter-destination=${out}/tests.json`];
    // Node reads no option that follows a file.
    const [options, files] = [
      args.filter((arg) => arg.startsWith('-')),
      args.filter((arg) => !arg.startsWith('-')),
    ];
    return [
      shellCommand([...(coverage ? c8 : []), ...node, ...reporter, ...options]),
      ...flags,
      shellCommand(files),
    ]
      .join(' ')
      .trim();
  },

  // Its script may name files already, and more names would only add to those.
  select: () => [],

  readTests(out, resolve) {
    return readJsonReport(join(out, 'tests.json'), results, 'a list of test results').flatMap(
      ({ stderr, ...test }): TestResult[] => {
        const file = test.file && resolve(test.file);
        // A file that holds no test, or that did not load, is reported as one test with the file's name.
        if (!file || resolve(test.name) !== file) return [{ ...test, file }];
        return test.status === 'failed'
          ? [{ name: file, file, status: 'broken', message: stderr ?? test.message }]
          : [];
      },
    );
  },

  readExclusions(out) {
    // With `--all`, c8 lists every file that its settings include.
    const listed = readJsonIfValid<object>(join(out, 'coverage', 'coverage-final.json')) ?? {};
    return (path) => !(path in listed);
  },
};
