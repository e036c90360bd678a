import { keepEnd, type Check, type Focus, type Status, type TestResult } from '@codedecay/core';
import {
  isBroken,
  observeTests,
  openFolder,
  openWorkspace,
  Run,
  type TestsSeen,
  type Workspace,
} from '@codedecay/pipeline';
import { chooseRunner, prepare, servicesOf, type TaskRunner } from '@codedecay/runners';
import type { Checkout } from './checkout';
import { Refusal } from './request';

const OUTPUT_CHARACTERS = 8000;

/** What a running job works with. */
export interface JobContext extends Checkout {
  signal: AbortSignal;
  progress(message: string): void;
  /** Records a command's result where a caller who polls can see it. */
  record(evidence: CommandEvidence): void;
}

export interface CommandEvidence {
  check: string;
  command: string;
  status: Status;
  exit_code?: number;
  duration_ms: number;
  stdout: string;
  stderr: string;
}

export interface Session {
  workspace: Workspace;
  runner: TaskRunner;
}

export type CheckRun = TestsSeen & { check: Check };

/** Reads the workspace afresh: files have changed since any earlier look. */
export async function openSession({ root, signal }: JobContext): Promise<Session> {
  const folder = openFolder(root);
  const configured = openWorkspace(folder, []);
  const runner = chooseRunner({ folder, signal, output: () => {} });
  return { workspace: { ...configured, projects: await runner.projects() }, runner };
}

/** Runs the checks here and now, never from a cache. Only their prerequisites come from the task runner. */
export async function runChecks(
  { workspace, runner }: Session,
  checks: Check[],
  job: JobContext,
  focus?: Focus,
): Promise<CheckRun[]> {
  await prepare(checks, workspace.projects, runner, ({ id }, reason) => {
    job.signal.throwIfAborted();
    throw new Refusal(`${id} cannot run. ${reason}`);
  });
  job.signal.throwIfAborted();

  const runs: CheckRun[] = [];
  for (const check of checks) {
    if (check.evidenceKind === 'mutation' && runs.some(({ evidence }) => isBroken(evidence))) continue;
    job.progress(`Running ${check.id}.`);
    const own =
      focus &&
      Object.fromEntries(
        Object.entries(focus).filter(([file]) => check.root === '.' || file.startsWith(`${check.root}/`)),
      );
    const options = {
      focus: check.focused ? own : undefined,
      beside: checks.filter((other) => other !== check),
      services: servicesOf(check, workspace.projects, runner),
      signal: job.signal,
    };
    const seen = await observeTests(workspace.root, check, async () =>
      (await Run.aside(workspace, check, options)).evidenceOf(check),
    );
    job.signal.throwIfAborted();
    for (const { command, status, exitCode, durationMs, stdout, stderr } of seen.evidence.runs) {
      job.record({
        check: check.id,
        command,
        status,
        exit_code: exitCode,
        duration_ms: durationMs,
        stdout: keepEnd(stdout, OUTPUT_CHARACTERS),
        stderr: keepEnd(stderr, OUTPUT_CHARACTERS),
      });
    }
    runs.push({ ...seen, check });
  }
  return runs;
}

/** Why the runs do not show passing tests, if they do not. */
export function failuresIn(runs: CheckRun[]): string[] {
  return runs.flatMap(({ check, evidence, tests, failed }) => {
    const named = tests
      .filter(({ status }) => status === 'failed' || status === 'broken')
      .map((test) => `The test "${test.name}"${test.file ? ` in ${test.file}` : ''} failed.`);
    const unfinished = evidence.runs.find(({ error }) => error)?.error;
    // Mutation that the budget has ended shows less, and says nothing against the tests.
    if (check.takesTargets && evidence.failure?.mode === 'timeout') return [];
    if (evidence.failure) return [`${check.id}: ${unfinished ?? evidence.failure.message}`, ...named];
    return failed > 0 && check.evidenceKind !== 'mutation'
      ? [`${check.id} exited with code 0, but its tests report failures.`, ...named]
      : [];
  });
}

/** The tests that passed, by check and name. A name occurs once for each test that has it. */
export function passedTests(runs: CheckRun[]): string[] {
  return runs.flatMap(({ check, tests }) =>
    tests
      .filter(hasPassed)
      .map(({ file, name }) => `${check.id}: ${[file, name].filter(Boolean).join(' > ')}`),
  );
}

/** Two checks may run the same tests, so the counts do not simply add up. */
export function countPassed(runs: CheckRun[]): number {
  const named = runs.flatMap(({ tests }) =>
    tests.filter(hasPassed).map(({ file, name }) => `${file} ${name}`),
  );
  return Math.max(new Set(named).size, ...runs.map(({ passed }) => passed));
}

export function hasPassed({ status }: TestResult): boolean {
  return status === 'passed' || status === 'flaky';
}
