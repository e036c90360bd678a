import {
  CONFIG_FILES,
  globMatcher,
  memoize,
  ownerFinder,
  WORKSPACE_PROJECT,
  type Check,
  type Project,
} from '@codedecay/core';
import { withDependents } from '../workspace/graph';

const LOCKFILE = /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;

/** The projects that own the files, and those that depend on them. Any file at all affects the workspace. */
export function affectedProjects(projects: Project[], files: string[]): Set<string> {
  const affectsAll = files.some(
    (file) => LOCKFILE.test(file) || CONFIG_FILES.some((config) => config === file),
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
  return checks.filter(({ project, inputs }) => affected.has(project) || inputs.some(hasChanged));
}
