import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import pidtree from 'pidtree';

export interface SpawnOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs?: number;
  signal?: AbortSignal;
  onStdout(chunk: Buffer): void;
  onStderr(chunk: Buffer): void;
}

export type Exit =
  | { kind: 'exited'; code: number }
  | { kind: 'killed'; signal: string }
  | { kind: 'timed-out' | 'cancelled' }
  | { kind: 'not-started'; reason: string };

/** How long a process has between SIGTERM and SIGKILL. */
const GRACE_MS = 2000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Runs "$1" beside a watcher that blocks on a pipe from us. The pipe closes however we end, SIGKILL
 * included, and the watcher then ends the process group. No signal handler could do that.
 */
const WATCHED = `{ trap '' TERM; read _ <&3; kill -TERM 0; sleep 2; kill -KILL 0; } >/dev/null 2>&1 &
exec /bin/sh -c "$1" 3<&-`;

/** Runs a shell command, and leaves none of its processes behind. It applies no policy. */
export async function spawnShell(command: string, options: SpawnOptions): Promise<Exit> {
  const { cwd, env, timeoutMs, signal } = options;
  if (signal?.aborted) return { kind: 'cancelled' };
  // Loaded late: building the project graph imports this module, and starts no process.
  const { execa } = await import('execa');
  const common = { cwd, env, extendEnv: false, reject: false, buffer: false } as const;
  const child =
    process.platform === 'win32'
      ? execa(command, { ...common, shell: true, stdin: 'ignore' })
      : execa('/bin/sh', ['-c', WATCHED, 'sh', command], {
          ...common,
          detached: true,
          stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
        });
  const { pid } = child;
  if (pid === undefined) return { kind: 'not-started', reason: (await child).originalMessage ?? 'unknown' };
  child.stdout.on('data', options.onStdout);
  child.stderr.on('data', options.onStderr);

  const exited = once(child, 'exit') as Promise<[number | null, string | null]>;
  const settled = new AbortController();
  const exit = await Promise.race<Exit>([
    exited.then(([code, by]) =>
      code === null ? { kind: 'killed', signal: String(by) } : { kind: 'exited', code },
    ),
    delay<Exit>(
      Math.min(timeoutMs ?? Infinity, LONGEST_TIMER_MS),
      { kind: 'timed-out' },
      { signal: settled.signal },
    ),
    ...(signal
      ? [once(signal, 'abort', { signal: settled.signal }).then((): Exit => ({ kind: 'cancelled' }))]
      : []),
  ]);
  settled.abort();

  if (exit.kind === 'timed-out' || exit.kind === 'cancelled') {
    // Tools start servers in process groups of their own, which only the tree of parents still shows.
    const tree = [-pid, ...(await pidtree(pid, { root: true }).catch(() => []))];
    signalAll(tree, 'SIGTERM');
    await Promise.race([exited, delay(GRACE_MS, undefined, { ref: false })]);
    signalAll(tree, 'SIGKILL');
  }
  signalAll([-pid], 'SIGKILL');

  // A daemon that left the group may hold the pipes open for ever.
  await Promise.race([child, delay(GRACE_MS, undefined, { ref: false })]);
  for (const stream of child.stdio) stream?.destroy();
  return exit;
}

function signalAll(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has ended already.
    }
  }
}
