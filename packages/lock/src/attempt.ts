import { isUnder, languageOf, readText, type Focus } from '@codedecay/core';
import { measureRanges } from '@codedecay/pipeline';
import { differences, listDifferences, snapshot } from './checkout';
import { chooseChecks } from './checks';
import { describeMeasure, shortfalls, type Measured } from './gaps';
import { Refusal, type LockRequest } from './request';
import { failuresIn, hasPassed, runChecks, type CheckRun, type JobContext, type Session } from './session';
import { assertOnlyTests, emptinessOf, filesIn } from './test-paths';

/** One try at the lock: what the tests did, and what still stands in the way. */
export interface Attempt extends Partial<Measured> {
  reasons: string[];
  runs: CheckRun[];
}

/** What is being locked. */
export interface Target {
  request: LockRequest;
  ranges: Focus;
  testPaths: string[];
}

export async function measure(
  session: Session,
  { request, ranges, testPaths }: Target,
  job: JobContext,
): Promise<Attempt> {
  const { workspace } = session;
  assertOnlyTests(workspace, testPaths);
  const testFiles = filesIn(job.root, testPaths).filter(languageOf);
  const checks = chooseChecks(workspace, {
    files: [...Object.keys(ranges), ...testPaths],
    testFiles,
    command: request.test_command,
    timeoutMs: request.timeout_seconds * 1000,
  });
  const empty = emptinessOf(job.root, testPaths);
  if (empty.length > 0) return { reasons: empty, runs: [] };

  const before = snapshot(job.root);
  const runs = await runChecks(session, checks, job, ranges);
  const changed = differences(before, snapshot(job.root));
  if (changed.length > 0) {
    throw new Refusal(
      `Files changed while the tests ran: ${listDifferences(changed)}. Git-ignore what the tests write, and leave the checkout alone during a job.`,
    );
  }

  const failures = failuresIn(runs);
  if (failures.length > 0) return { reasons: failures, runs };
  const measured = describeMeasure(
    measureRanges(ranges, runs, (file) => readText(workspace.folder.path(file))),
    workspace.config.lock,
  );
  return {
    ...measured,
    reasons: [...absentTests(runs, testPaths), ...shortfalls(measured, workspace.config.lock)],
    runs,
  };
}

function absentTests(runs: CheckRun[], testPaths: string[]): string[] {
  if (!runs.some(({ passed }) => passed > 0)) {
    return [
      "Nothing shows that any test ran and passed. The command must print its runner's summary, or write JUnit XML.",
    ];
  }
  const passed = runs.flatMap(({ tests }) => tests.filter(hasPassed));
  const isElsewhere =
    passed.length > 0 && passed.every(({ file }) => file && !testPaths.some((path) => isUnder(path, file)));
  return isElsewhere
    ? [`No test in ${testPaths.join(', ')} ran. Name the files that the test command really runs.`]
    : [];
}
