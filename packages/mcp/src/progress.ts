import type { Progress } from '@codedecay/pipeline';
import type { ServerContext } from '@modelcontextprotocol/server';

/** A client gives up on a request that is silent for long, and one check may take minutes. */
const BEAT_MS = 2000;

/** Tells the client how far `work` is, if it has asked for that. */
export async function withProgress<Result>(
  { mcpReq }: ServerContext,
  work: (observer: Progress) => Promise<Result>,
): Promise<Result> {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return work({});
  let progress = 0;
  let describe = () => 'Running the checks.';
  const send = () =>
    void mcpReq
      .notify({
        method: 'notifications/progress',
        params: { progressToken, progress: ++progress, message: describe() },
      })
      .catch(() => {});
  const beat = setInterval(send, BEAT_MS);
  send();
  try {
    return await work({
      onStart: ({ id }, howFar) => (describe = () => `Running ${id}. ${howFar().text ?? ''}`.trimEnd()),
    });
  } finally {
    clearInterval(beat);
  }
}
