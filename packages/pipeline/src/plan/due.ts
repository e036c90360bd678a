import {
  CONFIG_FILES,
  globMatcher,
  memoize,
  ownerFinder,
  WORKSPACE_PROJECT,
  type Check,
  type Project,
} from '@codedecay/core';
import { tasksOf } from './prerequisites';
import { asInGraph, withDependents } from '../workspace/graph';
import { LOCKFILES, sharedFileMatcher } from '../workspace/unowned';

/** The projects that own the files, and those that depend on them. Any file at all affects the workspace. */
export function affectedProjects(projects: Project[], files: string[]): Set<string> {
  const affectsAll = files.some(
    (file) => LOCKFILES.includes(file) || CONFIG_FILES.some((config) => config === file),
  );
  const ownerOf = ownerFinder(projects);
  const touched = affectsAll ? projects : files.flatMap((file) => ownerOf(file) ?? []);
  const affected = withDependents(
    projects,
    touched.map(({ name }) => name),
  );
  return files.length > 0 ? affected.add(WORKSPACE_PROJECT) : affected;
}

/** The checks that read any of the changed files. */
export function dueChecks<Planned extends Check>(
  checks: Planned[],
  projects: Project[],
  files: string[],
): Planned[] {
  const affected = affectedProjects(projects, files);
  const hasChanged = memoize(
    (glob: string) => !glob.startsWith('!') && files.some(globMatcher([glob, `${glob}/**`])),
  );
  const changesShared = files.some(sharedFileMatcher(projects));
  return checks.filter(
    (check) =>
      affected.has(check.project) ||
      check.inputs.some(hasChanged) ||
      (changesShared && readsSharedFiles(check)),
  );
}

/** The due checks that a task runner's graph does not lead to, and that need none of its tasks first. */
export function dueBeyondGraph<Planned extends Check>(
  checks: Planned[],
  projects: Project[],
  files: string[],
): Planned[] {
  const known = new Set(dueChecks(checks, asInGraph(projects), files));
  const isReady = ({ dependsOn, project }: Check) =>
    dependsOn.every((one) => tasksOf(one, project, projects).length === 0);
  return dueChecks(checks, projects, files).filter((check) => !known.has(check) && isReady(check));
}

/** Nothing says which files outside its project a test reads, so it may read any that no project owns. */
export function readsSharedFiles({ runsTests, root }: Pick<Check, 'runsTests' | 'root'>): boolean {
  return runsTests && root !== '.';
}
