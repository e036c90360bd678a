import { defaultBranchOf } from '@codedecay/core';
import { briefOf, type Brief } from '@codedecay/pipeline';
import { execute } from '@codedecay/runners';
import type { JobContext } from './session';

/** The gate on the working tree, as a job. */
export async function checkChange(
  base: string | undefined,
  { root, signal, progress }: JobContext,
): Promise<Brief> {
  progress('Running the checks.');
  const options = { cwd: root, base: base ?? defaultBranchOf(root), signal, withoutAgent: true };
  const { report } = await execute(options, { onStart: ({ id }) => progress(`Running ${id}.`) });
  signal.throwIfAborted();
  return briefOf(report);
}
