import { delimiter } from 'node:path';
import { binFolders, LineRelay, secretsOf, shellCommand, spawnShell } from '@codedecay/core';
import type { RunnerContext } from './task-runner';

interface Options {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Takes the standard output as it is, where that is data. */
  onStdout?: (text: string) => void;
}

/** Runs the workspace's own task runner or package manager, and tells whether it succeeded. */
export async function invoke(
  { folder, output, signal }: RunnerContext,
  command: string | string[],
  { cwd = '.', env, onStdout }: Options = {},
): Promise<boolean> {
  const PATH = [...binFolders(folder.workspaceRoot, folder.path(cwd)), process.env['PATH']].join(delimiter);
  // By value only: masking by form would take the task `session:build` for a secret.
  const mask = secretsOf(folder).maskValues;
  const stdout = new LineRelay(onStdout ?? ((text) => output(mask(text))));
  const stderr = new LineRelay((text) => output(mask(text)));
  const exit = await spawnShell(typeof command === 'string' ? command : shellCommand(command), {
    cwd: folder.path(cwd),
    env: { ...process.env, ...env, PATH },
    signal,
    onStdout: (chunk) => stdout.write(chunk),
    onStderr: (chunk) => stderr.write(chunk),
  });
  stdout.end();
  stderr.end();
  return exit.kind === 'exited' && exit.code === 0;
}
