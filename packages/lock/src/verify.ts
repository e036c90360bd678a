import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { groupBy, languageOf, listSome, referencedFiles, type Check } from '@codedecay/core';
import { testCommandsOf, type Pinned, type Workspace } from '@codedecay/pipeline';
import { loadBaseline, type Baseline } from './baseline';
import { differences, digestsOf, listDifferences, snapshot, type Difference } from './checkout';
import { chooseChecks, harnessDigests, pinOf } from './checks';
import { Refusal } from './request';
import { isProductionCode } from './scope';
import {
  countPassed,
  failuresIn,
  openSession,
  passedTests,
  runChecks,
  type CheckRun,
  type JobContext,
} from './session';
import { filesIn } from './test-paths';
import { describeUnproven, findUnproven, type Unproven } from './unproven';

export interface VerifyResult {
  baseline_id: string;
  /** Why the behaviour is not shown to be kept. Empty when it is. */
  reasons: string[];
  /** The edited lines that no locked test runs. */
  unproven: Unproven[];
  /** Under `lock.unproven: block`, those lines are the reason. */
  is_blocked?: boolean;
  tests_passed: number;
  edits_in_scope: Difference[];
  /** The lock says nothing about these. */
  edits_outside_scope: Difference[];
  limits: string;
}

export async function verifyBehavior(id: string, job: JobContext): Promise<VerifyResult> {
  const { root } = job;
  const baseline = loadBaseline(job.store, id);
  assertTestsKept(root, baseline);
  const session = await openSession(job);
  const checks = originalChecks(session.workspace, baseline);

  const before = snapshot(root);
  const edits = differences(baseline.originals, before).filter(({ file }) => !(file in baseline.tests));
  assertSupportKept(session.workspace, baseline, edits);
  const runs = await runChecks(session, checks, job);
  assertTestsKept(root, baseline);
  const changed = differences(before, snapshot(root));
  if (changed.length > 0)
    throw new Refusal(
      `Files changed while the tests ran: ${listDifferences(changed)}. Leave the checkout alone during a job, and verify again.`,
    );

  const failures = failuresIn(runs);
  const reasons = failures.length > 0 ? failures : missingTests(baseline, runs);
  const inScope = edits.filter(({ file }) => file in baseline.ranges);
  const unproven =
    reasons.length > 0
      ? []
      : findUnproven(
          session.workspace,
          baseline,
          inScope.map(({ file }) => file),
          runs,
        );
  const isBlocked =
    unproven.length > 0 && (baseline.blocksUnproven || session.workspace.config.lock.unproven === 'block');
  return {
    baseline_id: id,
    reasons: isBlocked
      ? [`${describeUnproven(unproven)} Undo that edit, add tests for those lines and lock again.`]
      : reasons,
    unproven,
    is_blocked: isBlocked || undefined,
    tests_passed: countPassed(runs),
    edits_in_scope: inScope,
    edits_outside_scope: edits.filter(({ file }) => !(file in baseline.ranges)),
    limits: 'This proves only the behaviour that the locked tests cover.',
  };
}

function assertTestsKept(root: string, { tests, testPaths }: Baseline): void {
  const changed = differences(tests, digestsOf(root, filesIn(root, testPaths)));
  if (changed.length === 0) return;
  throw new Refusal(
    `The locked tests are not as they were: ${listDifferences(changed)}. Restore them. If behaviour is meant to change, have a person review the old expectations.`,
  );
}

/** A helper, a fixture or a mock holds expectations as much as the test that loads it. */
function assertSupportKept(workspace: Workspace, { tests, ranges }: Baseline, edits: Difference[]): void {
  const isProduct = isProductionCode(workspace);
  const loaded = referencedFiles(workspace.folder, Object.keys(tests), (file) => !isProduct(file));
  const texts = loaded.filter(languageOf).map((file) => workspace.folder.read(file) ?? '');
  const isRead = (file: string) =>
    loaded.includes(file) ||
    file.includes('__mocks__/') ||
    (!languageOf(file) && texts.some((text) => text.includes(posix.basename(file))));
  const changed = edits.filter(
    ({ file }) => !(file in ranges) && !isProduct(file) && !file.endsWith('package.json') && isRead(file),
  );
  if (changed.length === 0) return;
  throw new Refusal(
    `Files that the locked tests load are not as they were: ${listDifferences(changed)}. Restore them. If behaviour is meant to change, have a person review the old expectations.`,
  );
}

/** The checks of the lock, provided that the config and the scripts still run the tests in the same way. */
function originalChecks(workspace: Workspace, baseline: Baseline): Check[] {
  const { ranges, testPaths, testCommand, timeoutSeconds } = baseline;
  const testFiles = Object.keys(baseline.tests).filter(languageOf);
  const current = chooseChecks(workspace, {
    files: [...Object.keys(ranges), ...testPaths],
    testFiles,
    command: testCommand,
    timeoutMs: timeoutSeconds * 1000,
  });
  const kept = baseline.checks.map(({ id, commands }) => {
    const check = current.find((candidate) => candidate.id === id);
    const pin = check && (baseline.formatVersion === 1 ? pinOfVersion1(check, commands) : pinOf(check));
    if (check && pin && isDeepStrictEqual(pin.commands, commands)) return { check, pin };
    throw new Refusal(
      `The lock ran ${id} as ${JSON.stringify(commands.join('; '))}, and the config or the test script no longer does. Restore it.`,
    );
  });
  const pins = kept.map(({ pin }) => pin);
  const rewired = differences(baseline.harness, harnessDigests(workspace, pins, ranges, testPaths));
  if (rewired.length > 0)
    throw new Refusal(
      `What runs the tests has changed since the lock: ${listDifferences(rewired)}. Restore it.`,
    );
  return kept.map(({ check }) => check);
}

/** A stored command line still stands for a suite while it holds each of the user's arguments. */
function pinOfVersion1(check: Check, stored: string[]): Pinned {
  const words = new Set(stored.flatMap((command) => command.split(' ')));
  const args = [...check.suites.flatMap((suite) => suite.args), ...check.args].flatMap((arg) =>
    arg.split(' '),
  );
  const isSame = check.suites.length > 0 && args.every((word) => words.has(word));
  return { root: check.root, commands: isSame ? stored : testCommandsOf(check), configFiles: [] };
}

/** A green run proves nothing about a test that it left out. */
function missingTests(baseline: Baseline, runs: CheckRun[]): string[] {
  // The test files are frozen, so a title differs only by what it computes: a time, a port, an id.
  const steady = (name: string) => name.replace(/\b(?=[a-f-]*\d)[\da-f-]{8,}\b|\d+/gi, '#');
  const passed = passedTests(runs);
  const now = groupBy(passed, steady);
  const missing = [...groupBy(baseline.passedTests, steady)]
    .filter(([name, { length }]) => (now.get(name)?.length ?? 0) < length)
    .flatMap(([name, names]) =>
      names.some((one) => !passed.includes(one)) ? names.filter((one) => !passed.includes(one)) : name,
    );
  if (missing.length > 0)
    return [`These tests passed at the lock, and did not run and pass now: ${listSome(missing, 50)}.`];
  return baseline.checks.flatMap(({ id, passed }) => {
    const passedNow = runs.find(({ check }) => check.id === id)?.passed ?? 0;
    return passedNow < passed
      ? [`${passed} tests of ${id} passed at the lock, and only ${passedNow} now.`]
      : [];
  });
}
