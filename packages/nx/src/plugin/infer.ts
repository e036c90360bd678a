import { join } from 'node:path';
import {
  CONFIG_FILES,
  groupBy,
  UsageError,
  WORKSPACE_PROJECT,
  WORKSPACE_PROJECT_ROOT,
  type Check,
  type Folder,
  type Project,
} from '@codedecay/core';
import {
  discoverProjects,
  isAgent,
  measuresLines,
  openFolder,
  openWorkspace,
  planChecks,
  workspaceProject,
} from '@codedecay/pipeline';
import type { ProjectConfiguration } from '@nx/devkit';
import { commonInputs } from './inputs';
import { targetNamer, type PluginOptions } from './options';
import { checkTargets, workspaceTargets } from './targets';

/** Our targets on each project, and the project `codedecay`. It reads files, and runs no user code. */
export function inferProjects(
  workspaceRoot: string,
  files: readonly string[],
  options?: PluginOptions,
  onRead?: (path: string) => void,
): Record<string, Omit<ProjectConfiguration, 'root'>> {
  const nameOf = targetNamer(options);
  const folder = openFolder(workspaceRoot);
  folder.onPath = onRead;
  for (const file of CONFIG_FILES) onRead?.(join(folder.workspaceRoot, file));
  const projects = discoverProjects(folder, files);
  const checks = groupBy(checksOf(folder, projects), ({ project }) => project);
  const shared = (checks.get(WORKSPACE_PROJECT) ?? []).filter(measuresLines);
  const inputs = commonInputs(folder, projects);

  const configure = (project: Project, more = {}) => {
    const targets = {
      ...checkTargets(project, checks.get(project.name) ?? [], shared, nameOf, inputs),
      ...more,
    };
    return { targets, metadata: { targetGroups: { CodeDecay: Object.keys(targets) } } };
  };
  // Nx names every project but the single package of a repository, which it does not know of by itself.
  const isUnknownToNx = ({ root }: Project) =>
    root === '.' && !folder.has('project.json') && !folder.manifest['nx'];
  return {
    ...Object.fromEntries(
      projects.map((project) => [
        project.root,
        { ...(isUnknownToNx(project) && { name: project.name }), ...configure(project) },
      ]),
    ),
    [WORKSPACE_PROJECT_ROOT]: {
      name: WORKSPACE_PROJECT,
      ...configure(workspaceProject, workspaceTargets(nameOf)),
    },
  };
}

function checksOf(folder: Folder, projects: Project[]): Check[] {
  try {
    return planChecks(openWorkspace(folder, projects)).filter((check) => !isAgent(check));
  } catch (error) {
    // A broken config must not stop the user's own tasks. The gates remain, and their plan task reports it.
    if (error instanceof UsageError) return [];
    throw error;
  }
}
