import type { Folder, Project } from '@codedecay/core';
import { dependencyFinder } from './graph';
import { hasTaskRunner } from './workspace';

/** A script of the root package, as Turborepo writes it. */
export const ROOT_TASK = '//#';

const BUILT_FILE =
  /(^|["/])(dist|build|out|lib|esm|cjs)\/[^"]*?(?<!\.d)\.[cm]?js"|"(\.\/)?(dist|build|out)\/?"/;

/**
 * The prerequisites of tests that load a build of the workspace's other packages. Only manifests count,
 * because the answer must be the same while Nx builds its graph and once it has.
 */
export function buildsNeededBy(workspace: Folder, projects: Project[]): (project: Project) => string[] {
  const packages = new Map(
    projects.map(({ root }) => [workspace.at(root).manifest.name ?? root, workspace.at(root)]),
  );
  const dependenciesOf = dependencyFinder(
    [...packages].map(([name, folder]) => ({
      name,
      dependencies: folder.dependencies.filter((one) => packages.has(one)),
    })),
  );
  const isLoadedBuilt = ({ manifest }: Folder) =>
    BUILT_FILE.test(JSON.stringify(manifest['exports'] ?? [manifest['main'], manifest['module']]));

  return ({ root }) => {
    const built = [...dependenciesOf(workspace.at(root).manifest.name ?? root)]
      .flatMap((name) => packages.get(name) ?? [])
      .filter(isLoadedBuilt);
    if (built.some(({ manifest }) => manifest.scripts['build'])) return ['^build'];
    const isBuiltFromRoot =
      built.length > 0 && workspace.manifest.scripts['build'] && !hasTaskRunner(workspace);
    return isBuiltFromRoot ? [`${ROOT_TASK}build`] : [];
  };
}
