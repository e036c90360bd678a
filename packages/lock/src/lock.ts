import { randomUUID } from 'node:crypto';
import { WORKSPACE_PROJECT } from '@codedecay/core';
import { findAgent, testCommandsOf, withDependents, type Workspace } from '@codedecay/pipeline';
import { askForTests } from './ask-agent';
import { measure, type Target } from './attempt';
import { saveBaseline } from './baseline';
import { digestsOf, insidePath, snapshot } from './checkout';
import { harnessDigests, ownersOf, pinOf } from './checks';
import { type Measured } from './gaps';
import { type LockRequest } from './request';
import { resolveScope } from './scope';
import { countPassed, openSession, passedTests, type CheckRun, type JobContext } from './session';
import { filesIn } from './test-paths';
import { lineDigestsOf } from './unproven';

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
    formatVersion: 2,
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
    lines: Object.fromEntries(
      Object.keys(ranges).map((file) => [file, lineDigestsOf(workspace.folder.read(file) ?? '')]),
    ),
    blocksUnproven: workspace.config.lock.unproven === 'block',
    harness: harnessDigests(
      workspace,
      testing.map(({ check }) => pinOf(check)),
      ranges,
      testPaths,
    ),
    checks: testing.map(({ check, passed }) => ({ id: check.id, commands: pinOf(check).commands, passed })),
    passedTests: passedTests(testing),
    evidence: { coverage: result.coverage, mutation: result.mutation },
  });
  return id;
}
