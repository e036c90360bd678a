import {
  addedLines,
  excludeMatcher,
  groupBy,
  kindOfRole,
  ownerFinder,
  roleOf,
  WORKSPACE_PROJECT,
} from '@codedecay/core';
import type { FileChange, FileKind, FileRole, GateSettings, Project, ReportScope } from '@codedecay/core';

/** What git says of a run's checkout. It is read once, and travels in the run's plan. */
export interface Change extends Omit<ReportScope, 'kind'> {
  /** The merge base's commit. */
  base?: string;
  files: Omit<ChangedFile, 'project' | 'kind'>[];
  /** The source files that are marked as generated, changed or not, each with its mark. */
  generated?: Record<string, string>;
}

/** What has changed in a source file, once layout, comments, types and moves are taken away. */
export interface Meaning {
  lines: number[];
  /** Changed lines that act when the file is loaded, and that no tool counts: an import's target, a `const enum`. */
  loadLines: number[];
  moved: number[];
  /** The lines at which code is only gone. */
  removals: number[];
}

export interface ChangedFile extends FileChange {
  project: string;
  /** Generated source, and what `gate.exclude` matches, is `excluded`. */
  kind: FileKind | 'excluded';
  modifiedMs: number;
  /** Where who loads it says more than its name. */
  role?: Omit<FileRole, 'file'>;
  /** Absent where each added line of code is a change. */
  meaning?: Meaning;
}

export type ReadText = (file: string) => string | undefined;

/** What a run is judged on: the change, sorted into projects and kinds, and the text of the files. */
export interface Scope extends ReportScope, Omit<Change, 'files'> {
  files: ChangedFile[];
  /** The changed files that a project's checks keep. The workspace's checks keep them all. */
  filesOf(project: string): ChangedFile[];
  projectOf(file: string): string;
  kindOf(file: string): ChangedFile['kind'];
  roleOf(file: string): Omit<FileRole, 'file'>;
  textOf: ReadText;
}

/** A scope that can also read the merge base, as it can while a run is planned. */
export interface History extends Scope {
  textAtBase(file: string): string;
}

export function createScope(
  change: Change,
  projects: Project[],
  gate: GateSettings,
  textOf: ReadText,
): Scope {
  const ownerOf = ownerFinder(projects);
  const isExcluded = excludeMatcher(gate.exclude);
  const rootOf = (file: string) => ownerOf(file)?.root ?? '.';
  const projectOf = (file: string) => ownerOf(file)?.name ?? WORKSPACE_PROJECT;
  const settled = new Map(change.files.map(({ file, role }) => [file, role]));
  const givenRole = (file: string) => settled.get(file) ?? roleOf(file, rootOf(file));
  const marks = new Map(Object.entries(change.generated ?? {}));
  const kindOf = (file: string) =>
    isExcluded(file) || marks.has(file) ? 'excluded' : kindOfRole(givenRole(file).role);
  const files = change.files.map((own): ChangedFile => ({
    ...own,
    project: projectOf(own.file),
    kind: kindOf(own.file),
  }));
  const byProject = groupBy(files, ({ project }) => project);

  return {
    ...change,
    kind: change.base && gate.scope === 'changed' ? 'changed' : 'all',
    files,
    filesOf: (project) => (project === WORKSPACE_PROJECT ? files : (byProject.get(project) ?? [])),
    projectOf,
    kindOf,
    roleOf(file) {
      if (marks.has(file))
        return { role: 'excluded', reason: `It is marked as generated, by ${marks.get(file)}.` };
      const named = givenRole(file);
      return named.role === 'source' && isExcluded(file)
        ? { role: 'excluded', reason: 'It is in gate.exclude.' }
        : named;
    },
    textOf,
  };
}

/** The lines that differ in meaning. Some of them may hold no code. */
export function changedLines(change: ChangedFile): number[] {
  return change.meaning?.lines ?? addedLines(change);
}

/** Every path that the change touches, the old names of renamed files included. */
export function touchedPaths(files: Pick<ChangedFile, 'file' | 'previous'>[]): string[] {
  return files.flatMap(({ file, previous }) => (previous ? [file, previous] : [file]));
}
