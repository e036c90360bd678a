import {
  compareText,
  unique,
  WORKSPACE_PROJECT,
  WORKSPACE_PROJECT_ROOT,
  type Folder,
  type Project,
} from '@codedecay/core';
import { nxProjectSchema } from './nx-schema';
import { readNxJson, toTarget } from './nx-targets';
import { beyondGraph } from './reaches';

/** The part of Nx's project graph that we read, from an executor's context or from `nx graph`. */
export interface NxGraph {
  nodes: Record<string, { data: unknown }>;
  dependencies: Record<string, { target: string }[]>;
}

export function projectsOfGraph({ nodes, dependencies }: NxGraph, workspace: Folder): Project[] {
  const shared = readNxJson(workspace)?.namedInputs;
  const projects = Object.entries(nodes)
    .map(([name, { data }]): Project => {
      const { root = '.', tags, targets, namedInputs } = nxProjectSchema.parse(data);
      const named = { ...shared, ...namedInputs };
      const own = Object.entries(targets).filter(([, { executor }]) => !executor?.startsWith('@codedecay/'));
      return {
        name,
        root: root || '.',
        tags,
        dependencies: unique(
          (dependencies[name] ?? []).map(({ target }) => target).filter((target) => target in nodes),
        ),
        targets: Object.fromEntries(
          own.map(([target, config]) => [target, toTarget(config, { name, root: root || '.' }, named)]),
        ),
      };
    })
    .filter(({ name, root }) => name !== WORKSPACE_PROJECT || root !== WORKSPACE_PROJECT_ROOT)
    .sort((a, b) => compareText(a.root, b.root));
  return beyondGraph(workspace, projects);
}
