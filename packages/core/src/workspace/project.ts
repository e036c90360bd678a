import { ancestorsOf, isUnder } from '../files/paths';

/** The project that holds workspace checks and every file that no other project owns. */
export const WORKSPACE_PROJECT = 'codedecay';

/** Its root in Nx. A project rooted at "." would own every stray file, and be affected by it for all targets. */
export const WORKSPACE_PROJECT_ROOT = '.codedecay';

export interface Target {
  /** Nx's executor with its options. Neither is set for a package script. */
  executor?: string;
  options?: Record<string, unknown>;
  cache?: boolean;
  /** As in Nx and Turborepo: `build`, `^build` for dependencies, `api:build` for another project. */
  dependsOn?: string[];
  /** Workspace-relative globs. */
  inputs?: string[];
  outputs?: string[];
  env?: Record<string, string>;
  /** It is a server: it runs beside what depends on it, and never ends by itself. */
  continuous?: boolean;
  /** The variables in its cache key: names, or Turborepo's patterns. */
  envInputs?: string[];
  /** Commands whose output is in its cache key. */
  runtimeInputs?: string[];
}

export interface Project {
  name: string;
  /** Relative to the workspace; "." for a project at its top. */
  root: string;
  tags: string[];
  dependencies: string[];
  /** Under a task runner, those of them that its graph has. */
  inGraph?: string[];
  targets: Record<string, Target>;
  /** The variables that the task runner has in the cache key of every task. */
  globalEnv?: string[];
}

/** Finds the project that owns a file: the one with the longest matching root. */
export function ownerFinder<Owner extends Pick<Project, 'root'>>(
  projects: Owner[],
): (file: string) => Owner | undefined {
  const byRoot = new Map(projects.map((project) => [project.root, project]));
  return (file) => byRoot.get([file, ...ancestorsOf(file)].find((folder) => byRoot.has(folder)) ?? '');
}

/** Whether a file is among those that a check keeps. */
export function owns({ root, nestedRoots }: { root: string; nestedRoots: string[] }, file: string): boolean {
  return isUnder(root, file) && !nestedRoots.some((nested) => isUnder(nested, file));
}
