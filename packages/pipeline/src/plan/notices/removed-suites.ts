import {
  disk,
  fileKindOf,
  Folder,
  relativeInside,
  WORKSPACE_PROJECT,
  type Check,
  type FileSource,
} from '@codedecay/core';
import { basename, dirname } from 'node:path';
import type { History } from '../../change/scope';
import { discoverProjects } from '../../workspace/discover';
import type { Workspace } from '../../workspace/workspace';
import { planChecks } from '../checks';
import { creditorFinder } from '../owners';
import type { Notice } from '../run-plan';

/** With no suite left there is no replay either, so nothing else would say that a project has lost its tests. */
export function removedSuites(workspace: Workspace, checks: Check[], scope: History): Notice[] {
  const { config, projects } = workspace;
  const edits = scope.files.filter(
    ({ file, status }) => status !== 'added' && scope.roleOf(file).role === 'config',
  );
  const isTested = (all: Check[], name: string) =>
    all.some(
      ({ project, evidenceKind, suites, onlyReads }) =>
        evidenceKind === 'coverage' &&
        (project === name
          ? !onlyReads
          : project === WORKSPACE_PROJECT && !onlyReads && !suites.some(({ cut }) => cut)),
    );
  const untested = projects.filter(({ name }) => !isTested(checks, name));
  if (
    config.gate.lost === 'off' ||
    !config.safety.allowCommands ||
    edits.length === 0 ||
    untested.length === 0
  )
    return [];

  // Both sides are read from files alone, since the task runner knows only today's projects.
  const checksIn = (folder: Folder) =>
    planChecks({ ...workspace, folder, projects: discoverProjects(folder) });
  const [before, now] = [
    checksIn(new Folder(workspace.root, asAtBase(workspace.root, scope))),
    checksIn(workspace.folder),
  ];
  return untested
    .filter(
      ({ name }) =>
        before.some(({ project, suites }) => project === name && suites.length > 0) &&
        isTested(before, name) &&
        !isTested(now, name),
    )
    .filter(({ root }) =>
      workspace.folder
        .at(root)
        .files()
        .some((file) => fileKindOf(file, '.') === 'source'),
    )
    .map(({ name }) => ({
      rule: 'lost-suite',
      file: (edits.find(({ project }) => project === name) ?? edits[0])?.file ?? '',
      // Its tests may have moved to a project that depends on it.
      failing:
        config.gate.lost === 'fail' &&
        !creditorFinder(checks)(name).some(({ project }) => project !== WORKSPACE_PROJECT),
      message: `This change removes the suite of ${name}, and its source stays. Restore the suite, or say in the CodeDecay config how its tests run now.`,
    }));
}

function asAtBase(root: string, { files, textAtBase }: History): FileSource {
  const old = new Set(
    files.flatMap(({ file, previous = file, status }) =>
      status === 'added' || status === 'submodule' ? [] : previous,
    ),
  );
  const added = new Set(
    files.filter(({ status, previous }) => status === 'added' || previous).map(({ file }) => file),
  );
  const inside = (path: string) => relativeInside(root, path) ?? '';
  return {
    ...disk,
    read: (path) =>
      old.has(inside(path))
        ? textAtBase(inside(path))
        : added.has(inside(path))
          ? undefined
          : disk.read(path),
    kindOf: (path) =>
      old.has(inside(path)) ? 'file' : added.has(inside(path)) ? undefined : disk.kindOf(path),
    namesIn: (path) => [
      ...disk.namesIn(path).filter((name) => !added.has(inside(`${path}/${name}`))),
      ...[...old].filter((file) => dirname(file) === (inside(path) || '.')).map((file) => basename(file)),
    ],
  };
}
