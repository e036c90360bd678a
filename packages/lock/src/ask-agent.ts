import { isUnder, type Check } from '@codedecay/core';
import { handToAgent, type Workspace } from '@codedecay/pipeline';
import { type Attempt, type Target } from './attempt';
import { differences, listDifferences, snapshot, type Digests } from './checkout';
import { gapFindings } from './gaps';
import { Refusal } from './request';
import { type JobContext } from './session';
import { withSnapshots } from './test-paths';

/** One round of characterization tests. The agent may write only under the test paths. */
export async function askForTests(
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
    gaps: gapFindings(
      attempt,
      attempt.reasons,
      workspace.folder,
      request.test_command ?? 'The lock runs the tests again when you end.',
    ),
  };
  const run = await handToAgent(
    workspace,
    { ...agent, timeoutMs: request.timeout_seconds * 1000 },
    assignment,
    { signal: job.signal },
  );
  const evidence = run.evidenceOf(agent);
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
