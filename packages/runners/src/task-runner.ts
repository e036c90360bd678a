import type { Check, Folder, Project } from '@codedecay/core';
import type { CheckFiles, RunPlan, Service, Task, Workspace } from '@codedecay/pipeline';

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
  /** The checks as the runner's own cached tasks, where they are set up. */
  checkTasks(): Promise<CheckTasks | undefined>;
}

export interface CheckTasks {
  /** Throws where the tasks no longer match the checks. */
  verify?(workspace: Workspace, checks: Check[]): void;
  filesOf?(check: Check): CheckFiles;
  /** Whether the runner itself keeps server targets up beside the checks. */
  startsServers: boolean;
  /** Runs the plan's selected checks. Their evidence says how they went. */
  run(plan: RunPlan): Promise<void>;
}
