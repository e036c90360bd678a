import { posix } from 'node:path';
import { listSome, unique, UsageError, type Check } from '@codedecay/core';
import { setInJson, type Editor, type Workspace } from '@codedecay/pipeline';
import { parse } from 'jsonc-parser';
import { assertTurboVersion, findTurboFile } from './config';
import { TASK_PREFIX, turboSetup } from './tasks';

interface Difference {
  file: string;
  path: [section: string, name: string];
  /** Absent for an entry that has to go. */
  wanted: unknown;
}

export function isOurTask(name: string): boolean {
  return name.slice(name.indexOf('#') + 1).startsWith(TASK_PREFIX);
}

/** Brings our tasks and scripts up to date, and touches nothing else in those files. */
export function syncTurbo(workspace: Workspace, checks: Check[], editor: Editor): void {
  for (const { file, path, wanted } of differences(workspace, checks, editor.read)) {
    editor.write(file, setInJson(editor.read(file) ?? '{}', path, wanted));
  }
}

/** Turborepo passes over a missing script in silence, which would be a smaller run that looks whole. */
export function assertInSync(workspace: Workspace, checks: Check[]): void {
  const found = differences(workspace, checks, (file) => workspace.folder.read(file));
  if (found.length === 0) return;
  const names = listSome(found.map(({ file, path }) => `${path[1]} in ${file}`));
  throw new UsageError(
    `Turborepo's tasks no longer match the CodeDecay config or the list of packages: ${names}. Run "codedecay init" to update them.`,
  );
}

function differences(workspace: Workspace, checks: Check[], read: Editor['read']): Difference[] {
  assertTurboVersion(workspace.folder);
  const { tasks, scripts } = turboSetup(workspace, checks);
  const compare = (
    file: string,
    section: string,
    wanted: Record<string, unknown>,
    isOurs: (name: string, value: unknown) => boolean,
  ) => {
    const present: Record<string, unknown> = parse(read(file) ?? '')?.[section] ?? {};
    return unique([
      ...Object.keys(wanted),
      ...Object.keys(present).filter((name) => isOurs(name, present[name])),
    ])
      .filter((name) => canonical(present[name]) !== canonical(wanted[name]))
      .map((name): Difference => ({ file, path: [section, name], wanted: wanted[name] }));
  };
  return [
    ...compare(findTurboFile(workspace.folder) ?? 'turbo.json', 'tasks', tasks, isOurTask),
    ...Object.entries(scripts).flatMap(([root, wanted]) =>
      compare(posix.join(root, 'package.json'), 'scripts', wanted, (_, command) =>
        String(command).startsWith('codedecay task '),
      ),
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
