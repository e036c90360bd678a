import { findWorkspaceRoot, openFolder, openWorkspace, type Workspace } from '@codedecay/pipeline';
import { findTurboFile, turboProjects } from './turbo/config';

/** The workspace as its files describe it, for commands that must start nothing, not even the task runner. */
export function workspaceFromFiles(cwd: string): Workspace {
  const folder = openFolder(findWorkspaceRoot(cwd));
  return openWorkspace(folder, findTurboFile(folder) ? turboProjects(folder) : undefined);
}
