import { delimiter } from 'node:path';
import { binFolders, shellCommand, spawnShell } from '@codedecay/core';
import type { RunnerContext } from './task-runner';

interface Options {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

/** Runs the workspace's own task runner or package manager, and tells whether it succeeded. */
export async function invoke(
  { folder, output, signal }: RunnerContext,
  words: string[],
  { cwd = '.', env }: Options = {},
): Promise<boolean> {
  const PATH = [...binFolders(folder.workspaceRoot, folder.path(cwd)), process.env['PATH']].join(delimiter);
  const forward = (chunk: Buffer) => output(chunk.toString());
  const exit = await spawnShell(shellCommand(words), {
    cwd: folder.path(cwd),
    env: { ...process.env, ...env, PATH },
    signal,
    onStdout: forward,
    onStderr: forward,
  });
  return exit.kind === 'exited' && exit.code === 0;
}
