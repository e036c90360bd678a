import { resolve } from 'node:path';
import { readJsonIfValid, stampOf, writeAtomically } from '@codedecay/core';

/** A file this new could change again within the same tick of the file system's clock, and keep its stamp. */
const SETTLE_MS = 2000;

interface Stored<Result> {
  key: string;
  stamps: [path: string, stamp: string][];
  result: Result;
}

/**
 * Remembers a result for as long as `inputs` and every path that `compute` announced before reading it are
 * unchanged. Without the daemon, Nx builds the graph for every command, ours or not.
 */
export async function untilFilesChange<Result>(
  workspaceRoot: string,
  inputs: unknown,
  compute: (onRead: (path: string) => void) => Promise<Result>,
): Promise<Result> {
  // Where Nx keeps its own plugins' results, so that `nx reset` clears ours too.
  const folder = process.env['NX_WORKSPACE_DATA_DIRECTORY'] ?? '.nx/workspace-data';
  const file = resolve(workspaceRoot, folder, 'codedecay-targets.json');
  const key = JSON.stringify([workspaceRoot, inputs]);
  const stored = readJsonIfValid<Stored<Result>>(file);
  if (stored?.key === key && stored.stamps.every(([path, stamp]) => stampOf(path).text === stamp))
    return stored.result;

  const settledBefore = Date.now() - SETTLE_MS;
  const stamps = new Map<string, string>();
  let isSettled = true;
  const result = await compute((path) => {
    if (stamps.has(path)) return;
    const { text, changedMs } = stampOf(path);
    stamps.set(path, text);
    isSettled &&= changedMs < settledBefore;
  });
  if (isSettled)
    writeAtomically(file, JSON.stringify({ key, stamps: [...stamps], result } satisfies Stored<Result>));
  return result;
}
