import { realpathSync, statSync } from 'node:fs';
import {
  Folder,
  loadConfig,
  UsageError,
  WORKSPACE_PROJECT,
  type LoadedConfig,
  type Project,
} from '@codedecay/core';
import { configSchema } from './config';
import { discoverProjects } from './discover';

export interface Workspace extends LoadedConfig {
  /** Absolute, with links resolved. */
  root: string;
  folder: Folder;
  projects: Project[];
}

/** Where the workspace's own checks run. */
export const workspaceProject: Project = {
  name: WORKSPACE_PROJECT,
  root: '.',
  tags: [],
  dependencies: [],
  targets: {},
};

export function hasTaskRunner(workspace: Folder): boolean {
  return ['nx.json', 'turbo.json', 'turbo.jsonc'].some((file) => workspace.has(file));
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
