import { isDeepStrictEqual } from 'node:util';

/** What a path in a copy should be. An entry is never changed, so an equal one is the same object. */
export type Entry =
  | FolderEntry
  | { kind: 'file'; from: string; stamp?: string }
  | { kind: 'bytes'; bytes: Uint8Array }
  | { kind: 'link'; to: string }
  /** A link to another path of the same copy, which is given from the top of its workspace. */
  | { kind: 'inner-link'; to: string };

export interface FolderEntry {
  kind: 'folder';
  entries: Map<string, Entry>;
}

export function folderOf(entries: Iterable<readonly [string, Entry | undefined]> = []): FolderEntry {
  return {
    kind: 'folder',
    entries: new Map([...entries].filter((pair): pair is [string, Entry] => !!pair[1])),
  };
}

/** A tree like `tree`, but with another entry or none at one path. */
export function withEntry(
  tree: Entry | undefined,
  [name = '', ...rest]: string[],
  entry?: Entry,
): FolderEntry {
  const entries = new Map(entriesIn(tree));
  const inner =
    rest.length > 0 && (entry || entries.has(name)) ? withEntry(entries.get(name), rest, entry) : entry;
  if (inner) entries.set(name, inner);
  else entries.delete(name);
  return { kind: 'folder', entries };
}

export function entryAt(tree: Entry | undefined, path: string[]): Entry | undefined {
  return path.reduce((entry, name) => (entry?.kind === 'folder' ? entry.entries.get(name) : undefined), tree);
}

export interface Difference {
  path: string[];
  before?: Entry;
  after?: Entry;
}

/** The topmost places at which two trees differ. */
export function differencesOf(before?: Entry, after?: Entry, path: string[] = []): Difference[] {
  if (before?.kind !== 'folder' || after?.kind !== 'folder')
    return isDeepStrictEqual(before, after) ? [] : [{ path, before, after }];
  return [...new Set([...before.entries.keys(), ...after.entries.keys()])].flatMap((name) =>
    differencesOf(before.entries.get(name), after.entries.get(name), [...path, name]),
  );
}

/** What is no folder has none. */
export function entriesIn(entry: Entry | undefined): ReadonlyMap<string, Entry> {
  return entry?.kind === 'folder' ? entry.entries : new Map();
}
