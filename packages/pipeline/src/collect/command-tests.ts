import { findReports } from '@codedecay/adapters';
import { createPathResolver, sum, type Check, type Evidence, type TestResult } from '@codedecay/core';
import { readJunit, toTestResults } from '@codedecay/suites';

const JUNIT_PLACES = [
  '**/{surefire,failsafe}-reports/TEST-*.xml',
  '**/test-results/**/*.xml',
  '**/junit*.xml',
];

/** The closing lines of Jest, Vitest, `node --test`, Mocha and pytest, and Go's line per test. */
const PASS_COUNTS = [
  /^\s*Tests:?\s.*?(\d+) passed/gm,
  /^[#ℹ] pass (\d+)/gm,
  /^\s*(\d+) passing/gm,
  /^=* ?(?:\d+ \w+, )*(\d+) passed.* in [\d.]+s/gm,
  /^\s*--- PASS: ()/gm,
];
const FAIL_COUNTS = [
  /^\s*Tests:?\s.*?(\d+) failed/gm,
  /^[#ℹ] fail (\d+)/gm,
  /^\s*(\d+) failing/gm,
  /^=* ?(\d+) failed.* in [\d.]+s/gm,
  /^\s*--- FAIL: ()/gm,
];

export interface TestsSeen {
  evidence: Evidence;
  /** By name, where the runner or a JUnit report gives names. */
  tests: TestResult[];
  passed: number;
  failed: number;
}

/** Collects a check and finds out which tests it ran, also where it runs them through a command of the user's. */
export async function observeTests(
  root: string,
  check: Check,
  collect: () => Promise<Evidence>,
): Promise<TestsSeen> {
  let collecting: Promise<Evidence> | undefined;
  const patterns = JUNIT_PLACES.map((glob) => (check.root === '.' ? glob : `${check.root}/${glob}`));
  const reports = await findReports(root, patterns, {
    writtenBy: () => (collecting = collect()),
    optional: true,
  });
  const evidence = await (collecting ?? collect());

  const resolve = createPathResolver(root, check.root);
  const fromReports = async () =>
    (await Promise.all(reports.map(({ absolutePath }) => readJunit(absolutePath).catch(() => [])))).flat();
  const tests = evidence.tests ?? toTestResults(await fromReports(), resolve);
  const output = evidence.runs.map(({ stdout, stderr }) => `${stdout}\n${stderr}`).join('\n');
  const count = (statuses: TestResult['status'][], patterns: RegExp[]) =>
    evidence.tests || tests.length > 0
      ? tests.filter(({ status }) => statuses.includes(status)).length
      : sum(
          patterns.flatMap((pattern) => [...output.matchAll(pattern)]),
          ([, number]) => Number(number || 1),
        );
  return {
    evidence,
    tests,
    passed: count(['passed', 'flaky'], PASS_COUNTS),
    failed: count(['failed', 'broken'], FAIL_COUNTS),
  };
}
