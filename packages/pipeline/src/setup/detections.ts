import { adapters, type Adapter, type Detection } from '@codedecay/adapters';
import type { Folder, Project } from '@codedecay/core';
import { workspaceProject } from '../plan/checks';

export interface Found extends Detection {
  adapter: Adapter;
  project: Project;
}

/** The detect step: each tool in each project, and at the top of the workspace what no project has. */
export function detectTools(workspace: Folder, projects: Project[]): Found[] {
  const detect = (adapter: Adapter, project: Project): Found[] => {
    const detection = adapter.detect?.(workspace.at(project.root));
    return detection ? [{ ...detection, adapter, project }] : [];
  };
  const rootIsProject = projects.some(({ root }) => root === '.');
  return adapters.flatMap((adapter) => {
    if (adapter.workspaceOnly) return detect(adapter, workspaceProject);
    const inProjects = projects.flatMap((project) => detect(adapter, project));
    const isInUse = ({ state }: Found) => state !== 'recommended';
    return rootIsProject || inProjects.some(isInUse)
      ? inProjects
      : [...inProjects, ...detect(adapter, workspaceProject).filter(isInUse)];
  });
}
