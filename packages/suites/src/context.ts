import type { CheckSpec, CommandResult, Failure, Folder, PathResolver, ReportFile } from '@codedecay/core';

/** What a run of a suite needs of the check that it belongs to. */
export interface SuiteContext {
  check: CheckSpec;
  folder: Folder;
  /** The top of the user's own workspace, also where `folder` lies in a copy of it. */
  checkout?: Folder;
  /** A new, empty folder outside the workspace, removed afterwards. Tools write their reports here. */
  scratch: string;
  signal?: AbortSignal;
  resolve: PathResolver;
  /** Whether a workspace-relative file is the check's own. */
  owns(file: string): boolean;
  /** Whether it is another project's file, or nobody's, for which the check's tests get credit. */
  credits(file: string): boolean;
  /** The check's own files, workspace-relative. */
  ownFiles(): string[];
  /** Those of them that are source, or may turn out to be. */
  sourceFiles(): string[];
  /**
   * Runs a command to its end, whatever its exit code. Throws a `CheckFailure` when commands are off, or
   * when it is blocked, times out, is killed or is not found.
   */
  run(command: string, options?: CommandOptions): Promise<CommandResult>;
  /** Throws what `run` would throw when commands are off, or block `command`. Call it before any other work. */
  requireCommands(command?: string): void;
}

/** Stands for the scratch folder in commands that people read. */
export const SCRATCH = '<tmp>';

export interface CommandOptions {
  /** `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv;
  /** Absolute; by default the check's own. */
  cwd?: string;
  /** The top of the copy that `cwd` lies in. By default, the workspace. */
  root?: string;
  /** Has the last word on all of the command's variables. */
  finishEnv?(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  timeoutMs?: number;
  /** Ends it, in place of the check's own: it may outlive the check. */
  signal?: AbortSignal;
  /** Saves all of standard output, uncut and unmasked, to this file in the scratch folder. */
  stdoutFile?: string;
  /** One of many alike, whose output the evidence does not keep. */
  isUnlisted?: boolean;
}

export interface FoundReport extends Omit<ReportFile, 'kind'> {
  absolutePath: string;
  /** It was asked for by name, rather than caught by a glob or found in a folder. */
  named: boolean;
}

/** Adds a missing tool to the workspace, and never to the system. */
export interface Remedy {
  /** For the workspace's package manager, each with a version that fits. */
  packages?: string[];
  /** For other installers, and for packages that belong elsewhere than at the top. It runs at the top of the workspace. */
  command?: string;
}

/** The failure for an exit code that nothing in the tool's report explains. */
export function exitFailure(
  { exitCode }: CommandResult,
  status: Failure['status'] = 'failed',
): Failure | undefined {
  return exitCode === 0
    ? undefined
    : { status, mode: 'nonzero-exit', message: `The command exited with code ${exitCode}.` };
}
