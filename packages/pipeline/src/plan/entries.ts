import { isAbsolute, posix } from 'node:path';
import type { Adapter } from '@codedecay/adapters';
import {
  globMatcher,
  relativeInside,
  type AdapterSettings,
  type CheckSections,
  type Project,
} from '@codedecay/core';
import type { Workspace } from '../workspace/workspace';

export type Entry = AdapterSettings & Record<string, unknown>;

/** With one of these, a top-level entry describes one particular run from the root. */
const WORKSPACE_KEYS = ['command', 'reportPath', 'reportPaths', 'schema'];

export function isWorkspaceEntry(entry: Entry): boolean {
  return WORKSPACE_KEYS.some((key) => key in entry);
}

/** What a project may inherit from a top-level entry: thresholds and limits, but not the root's own run. */
export function inheritable(entry: Entry = {}): Entry {
  const rootOnly = isWorkspaceEntry(entry) ? [...WORKSPACE_KEYS, 'args', 'dependsOn', 'outputs'] : [];
  return Object.fromEntries(
    Object.entries(entry).filter(([key]) => key !== 'enabled' && !rootOnly.includes(key)),
  );
}

export interface Selector {
  text: string;
  sections: CheckSections;
  matches(project: Project): boolean;
}

export function selectorsOf({ config }: Workspace): Selector[] {
  return Object.entries(config.projects).map(([text, sections]) => {
    // A scoped package's name holds a slash, which a glob's `*` would not cross.
    const flat = (name: string) => name.replaceAll('/', '\u2215');
    const glob = globMatcher([flat(text.replace(/^tag:/, ''))]);
    const matches = ({ name, tags }: Project) =>
      (text.startsWith('tag:') ? tags : [name]).some((value) => value === text || glob(flat(value)));
    return { text, sections, matches };
  });
}

/** Later entries win key by key, and each decides anew whether the check is on. */
export function mergeEntries(entries: Entry[]): Entry {
  return Object.assign({}, ...entries, { enabled: entries.at(-1)?.enabled ?? true });
}

/** Makes an entry's paths relative to the workspace, so that entries from different levels can merge. */
export function rebase(entry: Entry, adapter: Adapter, root: string, workspaceRoot: string): Entry {
  const move = (path: string): string => {
    if (path.includes('://')) return path;
    if (path.startsWith('!')) return `!${move(path.slice(1))}`;
    if (isAbsolute(path)) return relativeInside(workspaceRoot, path) ?? path;
    return path.startsWith('{workspaceRoot}/')
      ? path.slice('{workspaceRoot}/'.length)
      : posix.join(root, path.replace('{projectRoot}/', ''));
  };
  const keys = ['inputs', 'outputs', ...(adapter.pathSettings ?? [])].filter((key) => key in entry);
  const moved = keys.map((key) => [
    key,
    Array.isArray(entry[key]) ? entry[key].map(move) : move(String(entry[key])),
  ]);
  return { ...entry, ...Object.fromEntries(moved) };
}
