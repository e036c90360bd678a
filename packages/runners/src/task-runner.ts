import type { Check, Folder, Project } from '@codedecay/core';
import type { CheckFiles, Run, Service, Task, Workspace } from '@codedecay/pipeline';

export type RunnerName = 'nx' | 'turbo' | 'none';

export interface RunnerContext {
  folder: Folder;
  /** Gets the runner's own output. */
  output(text: string): void;
  signal?: AbortSignal;
}

/** The workspace's own way of running tasks. */
export interface TaskRunner {
  name: RunnerName;
  projects(): Promise<Project[]>;
  /** Runs prerequisites, and returns those that failed. */
  runTasks(tasks: Task[], projects: Project[]): Promise<Task[]>;
  /** The command that keeps a server target up. */
  service(task: Task, projects: Project[]): Service;
  /** The checks as the runner's own cached tasks, or why they cannot be. `init` mends a reason that is not final. */
  checkTasks(): Promise<CheckTasks | { reason: string; isFinal?: boolean }>;
}

export interface CheckTasks {
  /** Says where the tasks no longer match the checks. */
  findMismatch?(workspace: Workspace, checks: Check[]): string | undefined;
  /** Removes what an earlier run left, before this one writes its keys. */
  clear?(workspace: Workspace): void;
  filesOf?(check: Check): CheckFiles;
  /** Whether the runner itself keeps server targets up beside the checks. */
  startsServers: boolean;
  /** Runs the plan's selected checks. Their evidence says how they went. */
  run(run: Run): Promise<void>;
}
