import { readdirSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { listSome, LOCAL_FOLDER, unique, type Check } from '@codedecay/core';
import { setInJson, type Editor, type Workspace } from '@codedecay/pipeline';
import { parse } from 'jsonc-parser';
import { findTurboFile } from './config';
import { TASK_PREFIX } from './scripts';
import { turboScripts, turboTasks } from './tasks';

interface Difference {
  file: string;
  path: [section: string, name: string];
  /** Absent for an entry that has to go. */
  wanted: unknown;
}

export function isOurTask(name: string): boolean {
  return name.slice(name.indexOf('#') + 1).startsWith(TASK_PREFIX);
}

/** Brings our tasks up to date, adds the scripts that a package lacks, and touches nothing else in those files. */
export function syncTurbo(workspace: Workspace, checks: Check[], editor: Editor): void {
  for (const { file, path, wanted } of differences(workspace, checks, editor.read, { withSpares: true })) {
    editor.write(file, setInJson(editor.read(file) ?? '{}', path, wanted));
  }
}

/** Turborepo passes over a missing script in silence, which would be a smaller run that looks whole. */
export function findMismatch(workspace: Workspace, checks: Check[]): string | undefined {
  const found = differences(workspace, checks, (file) => workspace.folder.read(file), { withSpares: false });
  if (found.length === 0) return undefined;
  const names = listSome(found.map(({ file, path }) => `${path[1]} in ${file}`));
  return `Turborepo's tasks no longer match the CodeDecay config or the list of packages: ${names}.`;
}

/** A task's hash must show which of its checks are in the run, so no key may be left from another. */
export function clearKeys({ folder, projects }: Workspace): void {
  for (const root of unique(['.', ...projects.map((project) => project.root)])) {
    const local = folder.path(posix.join(root, LOCAL_FOLDER));
    const names = folder.has(`${root}/${LOCAL_FOLDER}`) ? readdirSync(local) : [];
    for (const name of names.filter((one) => one.endsWith('.key'))) rmSync(join(local, name));
  }
}

function differences(
  workspace: Workspace,
  checks: Check[],
  read: Editor['read'],
  options: { withSpares: boolean },
): Difference[] {
  const compare = (
    file: string,
    section: string,
    wanted: Record<string, unknown>,
    isOurs?: (name: string) => boolean,
  ) => {
    const present: Record<string, unknown> = parse(read(file) ?? '')?.[section] ?? {};
    return unique([...Object.keys(wanted), ...Object.keys(present).filter((name) => isOurs?.(name))])
      .filter((name) => canonical(present[name]) !== canonical(wanted[name]))
      .map((name): Difference => ({ file, path: [section, name], wanted: wanted[name] }));
  };
  return [
    ...compare(
      findTurboFile(workspace.folder) ?? 'turbo.json',
      'tasks',
      turboTasks(workspace, checks),
      isOurTask,
    ),
    ...Object.entries(turboScripts(workspace, checks, options)).flatMap(([root, wanted]) =>
      compare(posix.join(root, 'package.json'), 'scripts', wanted),
    ),
  ];
}

/** The same text for the same value, in whatever order a formatter has put its keys. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (_, inner) =>
    inner && typeof inner === 'object' && !Array.isArray(inner)
      ? Object.fromEntries(Object.entries(inner).sort())
      : inner,
  );
}
