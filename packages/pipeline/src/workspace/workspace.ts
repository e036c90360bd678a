import { realpathSync, statSync } from 'node:fs';
import { Folder, loadConfig, UsageError, type LoadedConfig, type Project } from '@codedecay/core';
import { configSchema } from '../config';
import { discoverProjects } from './discover';

export interface Workspace extends LoadedConfig {
  /** Absolute, with links resolved. */
  root: string;
  folder: Folder;
  projects: Project[];
}

export function openFolder(root: string): Folder {
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`The folder ${root} does not exist. Name the top of the workspace.`);
  }
  return new Folder(realpathSync.native(root));
}

/** Reads the config. A host that has no list of projects gets the one that the files give. */
export function openWorkspace(root: string | Folder, projects?: Project[]): Workspace {
  const folder = typeof root === 'string' ? openFolder(root) : root;
  const loaded = loadConfig(folder.workspaceRoot, configSchema());
  return { ...loaded, root: folder.workspaceRoot, folder, projects: projects ?? discoverProjects(folder) };
}

/** An error about a key in the config, with its file and line. */
export function configError({ file, lineOf }: LoadedConfig, path: string[], problem: string): UsageError {
  return new UsageError(`${file}:${lineOf(path)}: ${path.join('.')}: ${problem}`);
}
