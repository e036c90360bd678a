import { resolve } from 'node:path';
import {
  defaultBranchOf,
  isUnder,
  ownerFinder,
  relativeInside,
  unique,
  UsageError,
  WORKSPACE_PROJECT,
} from '@codedecay/core';
import { briefOf, type Brief, type Lanes } from '@codedecay/pipeline';
import { execute, workspaceFromFiles } from '@codedecay/runners';
import type { JobContext } from './session';

/** The gate on the working tree, as a job. With `paths`, only their projects are checked, and in this process. */
export async function checkChange(
  { base, paths = [] }: { base?: string; paths?: string[] },
  { root, signal, progress }: JobContext,
  lanes: Lanes,
): Promise<Brief> {
  progress('Running the checks.');
  const inside = paths.map((path) => {
    const file = relativeInside(root, resolve(root, path));
    if (file === undefined) throw new UsageError(`${path} lies outside the workspace.`);
    return file;
  });
  const options = { cwd: root, base: base ?? defaultBranchOf(root), signal, lanes, withoutAgent: true };
  const narrowed = inside.length > 0 && ({ projects: projectsOf(root, inside), runner: 'none' } as const);
  const { report } = await execute(
    { ...options, ...narrowed },
    { onStart: ({ id }) => progress(`Running ${id}.`) },
  );
  signal.throwIfAborted();
  return briefOf(report, inside);
}

function projectsOf(root: string, paths: string[]): string[] {
  const { projects } = workspaceFromFiles(root);
  const below = projects.filter((project) => paths.some((path) => isUnder(path, project.root)));
  const ownerOf = ownerFinder(projects);
  const owners = paths.map((path) => ownerOf(path)?.name ?? WORKSPACE_PROJECT);
  return unique([...owners, ...below.map(({ name }) => name)]);
}
