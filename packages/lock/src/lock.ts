import { randomUUID } from 'node:crypto';
import { isUnder, languageOf, WORKSPACE_PROJECT, type Check, type Focus } from '@codedecay/core';
import {
  findAgent,
  handToAgent,
  harnessOf,
  measureRanges,
  testCommandsOf,
  withDependents,
  type Workspace,
} from '@codedecay/pipeline';
import { saveBaseline } from './baseline';
import { differences, digestsOf, insidePath, listDifferences, snapshot, type Digests } from './checkout';
import { chooseChecks, ownersOf } from './checks';
import { describeMeasure, gapFindings, shortfalls, type Measured } from './gaps';
import { Refusal, type LockRequest } from './request';
import { resolveScope } from './scope';
import {
  countPassed,
  failuresIn,
  hasPassed,
  openSession,
  passedTests,
  runChecks,
  type CheckRun,
  type JobContext,
  type Session,
} from './session';
import { assertOnlyTests, emptinessOf, filesIn, withSnapshots } from './test-paths';

export interface LockResult extends Partial<Measured> {
  baseline_id?: string;
  /** What still stands in the way. Empty once there is a baseline. */
  reasons: string[];
  scope_files: string[];
  projects: string[];
  /** Projects that depend on the scope. Their tests are locked only if they are in `test_paths`. */
  dependent_projects: string[];
  tests_passed: number;
  /** How often the configured agent was asked for tests. */
  agent_rounds: number;
}

interface Attempt extends Partial<Measured> {
  reasons: string[];
  runs: CheckRun[];
}

interface Target {
  request: LockRequest;
  ranges: Focus;
  testPaths: string[];
}

export async function lockBehavior(request: LockRequest, job: JobContext): Promise<LockResult> {
  const session = await openSession(job);
  const { workspace } = session;
  const ranges = resolveScope(workspace, request.scope);
  const target = { request, ranges, testPaths: request.test_paths.map((path) => insidePath(job.root, path)) };
  const originals = snapshot(job.root);
  const agent = workspace.config.toolAdapters?.['agentProcess']?.command ? findAgent(workspace) : undefined;

  let attempt = await measure(session, target, job);
  let rounds = 0;
  while (attempt.reasons.length > 0 && agent && rounds < workspace.config.lock.rounds) {
    job.progress(`Asking the agent for tests (round ${++rounds} of ${workspace.config.lock.rounds}).`);
    await askForTests(workspace, agent, target, attempt, originals, job);
    attempt = await measure(session, target, job);
  }

  const { runs, ...outcome } = attempt;
  const projects = ownersOf(workspace, Object.keys(ranges));
  const result: LockResult = {
    ...outcome,
    scope_files: Object.keys(ranges),
    projects,
    dependent_projects: [...withDependents(workspace.projects, projects)].filter(
      (name) => !projects.includes(name) && name !== WORKSPACE_PROJECT,
    ),
    tests_passed: countPassed(runs),
    agent_rounds: rounds,
  };
  return result.reasons.length > 0
    ? result
    : { baseline_id: record(workspace, target, runs, result, job), ...result };
}

async function measure(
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
  const measured = describeMeasure(measureRanges(workspace.folder, ranges, runs), workspace.config.lock);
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

async function askForTests(
  workspace: Workspace,
  agent: Check,
  { request, ranges, testPaths }: Target,
  attempt: Attempt,
  originals: Digests,
  job: JobContext,
): Promise<void> {
  const assignment = {
    purpose: `Write characterization tests for ${Object.keys(ranges).join(', ')}, before that code is edited.${request.intent ? ` The coming edit: ${request.intent}` : ''}`,
    instructions: [
      'Test what the code does today, even where that looks wrong. Do not test what it ought to do.',
      'Cover ordinary inputs, boundaries and failure paths, and assert exact results.',
      `Write only under ${testPaths.join(', ')}. A change to any other file blocks the lock.`,
      'Every test must pass on the code as it is.',
    ],
    findings: gapFindings(
      attempt,
      attempt.reasons,
      workspace.folder,
      request.test_command ?? 'The lock runs the tests again when you end.',
    ),
  };
  const evidence = await handToAgent(
    workspace,
    { ...agent, timeoutMs: request.timeout_seconds * 1000 },
    assignment,
    job.signal,
  );
  job.signal.throwIfAborted();

  const writable = withSnapshots(testPaths);
  const trespassed = differences(originals, snapshot(job.root)).filter(
    ({ file }) => !writable.some((path) => isUnder(path, file)),
  );
  if (trespassed.length > 0) {
    throw new Refusal(
      `The agent changed protected files: ${listDifferences(trespassed)}. Nothing was restored: review those changes, undo them and lock again.`,
    );
  }
  if (evidence.failure)
    throw new Refusal(`The agent did not finish: ${evidence.failure.message}`, ...attempt.reasons);
}

function record(
  workspace: Workspace,
  { request, ranges, testPaths }: Target,
  runs: CheckRun[],
  result: LockResult,
  { root, store }: JobContext,
): string {
  const id = randomUUID();
  const tests = digestsOf(root, filesIn(root, testPaths));
  const testing = runs.filter(({ check }) => testCommandsOf(check).length > 0);
  saveBaseline(store, {
    formatVersion: 1,
    id,
    createdAt: new Date().toISOString(),
    intent: request.intent,
    scope: request.scope,
    ranges,
    testPaths,
    testCommand: request.test_command,
    timeoutSeconds: request.timeout_seconds,
    tests,
    originals: Object.fromEntries(Object.entries(snapshot(root)).filter(([file]) => !(file in tests))),
    harness: harnessDigests(
      workspace,
      testing.map(({ check }) => check),
      ranges,
      testPaths,
    ),
    checks: testing.map(({ check, passed }) => ({ id: check.id, commands: testCommandsOf(check), passed })),
    passedTests: passedTests(testing),
    evidence: { coverage: result.coverage, mutation: result.mutation },
  });
  return id;
}

/** A config may name the scope's own files, in an alias say. Those are there to be edited. */
export function harnessDigests(
  workspace: Workspace,
  checks: Check[],
  ranges: Focus,
  testPaths: string[],
): Digests {
  const owners = ownersOf(workspace, [...Object.keys(ranges), ...testPaths]);
  const roots = workspace.projects.filter(({ name }) => owners.includes(name)).map(({ root }) => root);
  const entries = checks.flatMap((check) => Object.entries(harnessOf(check, workspace.folder, roots)));
  return Object.fromEntries(entries.filter(([file]) => !(file in ranges)));
}
