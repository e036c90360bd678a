import type { PlannedCheck, Progress, Run } from '@codedecay/pipeline';

const POLL_MS = 500;

/** Mutation, `undo` and the replay have nothing to do in most projects. */
export function hasWork({ hasTrials, focused, undoes, kind }: PlannedCheck): boolean {
  return Boolean(hasTrials) || !(focused || undoes || kind === 'replay');
}

export function onlyWithWork({ onStart, onEnd }: Progress): Progress {
  return {
    onStart: (check, describe) => hasWork(check) && onStart?.(check, describe),
    onEnd: (check, evidence) => (hasWork(check) ? onEnd?.(check, evidence) : undefined),
  };
}

/** Checks that run as tasks show how far they are only through their files. */
export async function followingEvidence(
  run: Run,
  { onStart, onEnd }: Progress,
  tasks: Promise<void>,
): Promise<void> {
  const [waiting, started] = [new Set(run.selected), new Set<PlannedCheck>()];
  const timer = setInterval(() => {
    for (const check of waiting) {
      const evidence = run.storedEvidenceOf(check);
      if (evidence && waiting.delete(check)) void onEnd?.(check, evidence);
      else if (!started.has(check) && run.progressOf(check) !== undefined) {
        started.add(check);
        onStart?.(check, () => run.progressOf(check) ?? {});
      }
    }
  }, POLL_MS);
  await tasks.finally(() => clearInterval(timer));
}
