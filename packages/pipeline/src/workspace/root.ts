import { dirname } from 'node:path';
import { findConfigFile, Folder, tryGit } from '@codedecay/core';
import { LOCKFILES } from './unowned';
import { openFolder } from './workspace';

const BUILD_FILE = /^(package\.json|go\.mod|pyproject\.toml|setup\.py|pom\.xml|settings\.gradle(\.kts)?)$/;

/**
 * The workspace that a folder lies in, within its repository: the nearest folder with a config, else the
 * nearest top of a monorepo, else the nearest package.
 */
export function findWorkspaceRoot(start: string): string {
  const given = openFolder(start).workspaceRoot;
  if (findConfigFile(given)) return given;
  const top = tryGit(given, ['rev-parse', '--show-toplevel']);
  const paths = [given];
  for (let path = given; path !== top && dirname(path) !== path;) paths.push((path = dirname(path)));
  const folders = paths.map((path) => new Folder(path));
  const found =
    folders.find(({ workspaceRoot }) => findConfigFile(workspaceRoot)) ??
    folders.find(({ isMonorepoRoot }) => isMonorepoRoot) ??
    (top ? folders.find((folder) => folder.find(BUILD_FILE).length > 0) : undefined);
  return found?.workspaceRoot ?? top ?? given;
}

/** For set-up, a folder that installs its own dependencies is a workspace, whatever lies above it. */
export function findRootToSetUp(start: string): string {
  const folder = openFolder(start);
  const standsAlone = folder.isMonorepoRoot || LOCKFILES.some((file) => folder.has(file));
  return standsAlone ? folder.workspaceRoot : findWorkspaceRoot(start);
}
