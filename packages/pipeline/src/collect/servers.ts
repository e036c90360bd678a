import { LOCAL_FOLDER, spawnShell, withLock, type CheckKey } from '@codedecay/core';
import type { CollectOptions } from './context';

/**
 * Gives a check the ports to itself, and keeps its server targets up while it runs. The lock is on
 * disk, because a task runner may start such checks in separate processes.
 */
export async function withServers<Result>(
  { check }: CheckKey,
  options: CollectOptions,
  work: () => Promise<Result>,
): Promise<Result> {
  const { workspace, services = [], signal } = options;
  if (!check.usesPort && services.length === 0) return work();

  return withLock(workspace.path(`${LOCAL_FOLDER}/port.json`), { signal }, async () => {
    const done = new AbortController();
    const discard = () => {};
    const servers = services.map(({ command, cwd }) =>
      spawnShell(command, {
        cwd: workspace.path(cwd),
        env: process.env,
        signal: done.signal,
        onStdout: discard,
        onStderr: discard,
      }),
    );
    try {
      return await work();
    } finally {
      done.abort();
      await Promise.all(servers);
    }
  });
}
