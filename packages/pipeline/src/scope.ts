import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import {
  commitOf,
  diffWorkingTree,
  excludeMatcher,
  fileKindOf,
  findMergeBase,
  groupBy,
  memoize,
  ownerFinder,
  readOwnText,
  tryGit,
  WORKSPACE_PROJECT,
} from '@codedecay/core';
import type { FileChange, FileKind, GateSettings, Project, ReportScope } from '@codedecay/core';

export interface ChangedFile extends FileChange {
  project: string;
  /** What `gate.exclude` matches is `excluded`. */
  kind: FileKind | 'excluded';
  modifiedMs: number;
}

/** What a run is judged on: the change since a base, and the text of the workspace's files. */
export interface Scope extends ReportScope {
  /** The merge base's commit. */
  base?: string;
  files: ChangedFile[];
  /** The changed files that a project's checks keep. The workspace's checks keep them all. */
  filesOf(project: string): ChangedFile[];
  projectOf(file: string): string;
  kindOf(file: string): ChangedFile['kind'];
  textOf(file: string): string | undefined;
}

export interface ScopeRequest {
  base?: string;
  head?: string;
}

/** What git and the disk say, before it is sorted into projects and kinds. */
interface Checkout extends Pick<Scope, 'base' | 'baseRef' | 'head' | 'gitPrefix' | 'textOf'> {
  changes: Omit<ChangedFile, 'project' | 'kind'>[];
}

export async function readScope(
  root: string,
  projects: Project[],
  gate: GateSettings,
  request: ScopeRequest,
): Promise<Scope> {
  const base = request.base === undefined ? undefined : findMergeBase(root, request.base, request.head);
  const modifiedMs = ({ file, status }: FileChange) =>
    status === 'deleted' ? 0 : (lstatSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const changes = base ? await diffWorkingTree(root, base) : [];
  return createScope(projects, gate, {
    baseRef: request.base,
    base,
    head: commitOf(root, 'HEAD'),
    gitPrefix: tryGit(root, ['rev-parse', '--show-prefix']) || undefined,
    changes: changes.map((change) => ({ ...change, modifiedMs: modifiedMs(change) })),
    textOf: memoize((file) => readOwnText(join(root, file))),
  });
}

export function createScope(
  projects: Project[],
  gate: GateSettings,
  { changes, ...checkout }: Checkout,
): Scope {
  const ownerOf = ownerFinder(projects);
  const isExcluded = excludeMatcher(gate.exclude);
  const projectOf = (file: string) => ownerOf(file)?.name ?? WORKSPACE_PROJECT;
  const kindOf = (file: string) =>
    isExcluded(file) ? 'excluded' : fileKindOf(file, ownerOf(file)?.root ?? '.');
  const files = changes.map((change): ChangedFile => ({
    ...change,
    project: projectOf(change.file),
    kind: kindOf(change.file),
  }));
  const byProject = groupBy(files, ({ project }) => project);

  return {
    ...checkout,
    kind: checkout.base && gate.scope === 'changed' ? 'changed' : 'all',
    files,
    filesOf: (project) => (project === WORKSPACE_PROJECT ? files : (byProject.get(project) ?? [])),
    projectOf,
    kindOf,
  };
}

/** Every path that the change touches, the old names of renamed files included. */
export function touchedPaths(files: ChangedFile[]): string[] {
  return files.flatMap(({ file, previous }) => (previous ? [file, previous] : [file]));
}
