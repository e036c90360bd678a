import { posix } from 'node:path';
import { LOCAL_FOLDER, WORKSPACE_PROJECT, type Check, type Folder } from '@codedecay/core';
import type { CheckFiles } from '@codedecay/pipeline';
import { packageNameOf } from './config';

export const TASK_PREFIX = 'codedecay-';

/**
 * Turborepo caches package scripts and nothing else. Each package gets these once, and its checks share
 * them, so that turning one on edits no `package.json`. Checks that rerun for the same reasons go together.
 */
const SHARED_SCRIPTS = ['coverage', 'trials', 'checks', 'uncached'];

type Placed = Pick<Check, 'root' | 'kind' | 'project'>;

/** Each package keeps its own files: Turborepo would store a shared folder whole, others' evidence included. */
export function turboFiles(check: Placed): CheckFiles {
  const [local, name] = [posix.join(check.root, LOCAL_FOLDER), `${prefixOf(check)}${check.kind}`];
  return { keyFile: `${local}/${name}.key`, evidenceFolder: `${local}/checks/${name}` };
}

/** The script that collects a check, without `codedecay-`. One that is named after the check has it alone. */
export function scriptOf(workspace: Folder, check: Check): string {
  const own = `${prefixOf(check)}${check.kind}`;
  if (check.kind === 'coverage' || `${TASK_PREFIX}${own}` in workspace.at(check.root).manifest.scripts)
    return own;
  const followsChange = check.focused || check.undoes || check.kind === 'replay';
  return `${prefixOf(check)}${!check.cache ? 'uncached' : followsChange ? 'trials' : 'checks'}`;
}

export function taskIdOf(workspace: Folder, check: Check): string {
  const name = packageNameOf(workspace, { root: check.root, name: check.project });
  return `${name}#${TASK_PREFIX}${scriptOf(workspace, check)}`;
}

export function sharedScriptsOf(place: Omit<Placed, 'kind'>): string[] {
  return SHARED_SCRIPTS.map((name) => `${prefixOf(place)}${name}`);
}

/** The root package may be a project itself, beside the workspace's own checks. */
function prefixOf({ root, project }: Omit<Placed, 'kind'>): string {
  return root === '.' && project !== WORKSPACE_PROJECT ? 'root-' : '';
}
