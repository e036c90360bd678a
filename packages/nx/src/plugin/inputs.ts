import {
  lazy,
  splitRecords,
  tryGit,
  unique,
  WORKSPACE_PROJECT,
  type Folder,
  type Project,
} from '@codedecay/core';
import { foldersBetween, ownDefaultInputs, sharedFileMatcher } from '@codedecay/pipeline';
import type { TargetConfiguration } from '@nx/devkit';
import semver from 'semver';

type Inputs = NonNullable<TargetConfiguration['inputs']>;

export interface CommonInputs {
  ofProject(project: Project): Inputs;
  /** They make Nx select a gate. What those files hold is in the checks' keys. */
  sharedFiles(): Inputs;
}

const WHOLE_PROJECT = '{projectRoot}/**/*';

export const fromRoot = (glob: string) => glob.replace(/^!?/, '$&{workspaceRoot}/');

export function commonInputs(workspace: Folder, projects: Project[]): CommonInputs {
  const nx = semver.coerce(workspace.installed('nx'));
  const ofDependencies = !nx || semver.gte(nx, '22.6.0') ? [`^${WHOLE_PROJECT}`] : [];
  return {
    ofProject(project) {
      if (project.name === WORKSPACE_PROJECT) return [fromRoot('**/*')];
      // `default` is the user's to define, and may leave out tests or their data.
      const own = ownDefaultInputs(workspace.at(project.root));
      return own
        ? [...(own as Inputs), WHOLE_PROJECT, '^default', ...ofDependencies]
        : ['default', '^default'];
    },
    sharedFiles: lazy(() => sharedGlobs(workspace, projects).map(fromRoot)),
  };
}

/** Nx takes no glob for "all but the projects", so each entry is named, those that the change removes too. */
function sharedGlobs(workspace: Folder, projects: Project[]): string[] {
  const members = projects.filter(({ root }) => root !== '.');
  const between = foldersBetween(members);
  const base = String(workspace.json('nx.json')?.['defaultBase'] ?? 'main');
  const listedIn = (ref: string) =>
    splitRecords(
      tryGit(workspace.workspaceRoot, [
        'ls-tree',
        '-z',
        '--name-only',
        ref,
        '--',
        ...between.map((folder) => `${folder}/`),
      ]) ?? '',
    );
  const entries = unique([
    ...between.flatMap((folder) =>
      workspace
        .at(folder)
        .find(/./)
        .map((name) => workspace.at(folder).relative(name)),
    ),
    ...unique(['HEAD', process.env['NX_BASE'] || 'HEAD~1', base, `origin/${base}`]).flatMap(listedIn),
  ]);
  const isShared = sharedFileMatcher(projects);
  return entries
    .filter(
      (path) =>
        !between.includes(path) && !/[!*?()[\]{}]/.test(path) && isShared(path) && isShared(`${path}/file`),
    )
    .flatMap((path) => (workspace.isFile(path) ? [path] : [path, `${path}/**/*`]));
}
