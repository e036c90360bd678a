import { existsSync, readdirSync, readlinkSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { dirname, isAbsolute, join, posix, resolve } from 'node:path';
import { ancestorsOf, hasCode, listFiles, LOCAL_FOLDER, relativeInside } from '@codedecay/core';
import { folderOf, type Entry, type FolderEntry } from './tree';

/** What tools keep between their runs. No test reads it, and a copy gets its own. */
const TOOL_STATE = /^(\.(git|nx|turbo|gradle|angular|stryker-tmp|pytest_cache)|__pycache__)$/;
const PACKAGE_CACHES = /^\.(cache|vite|vite-temp|vitest|vitest-cache|experimental-vitest-cache|tmp)$/;
/** Native code writes these, past every hook, so they are copied at any size. */
const DATABASE = /\.(db|sqlite3?|duckdb)(-wal|-shm)?$/;
/** What git ignores is linked, and no longer copied, past these. */
const MOST = { bytes: 1_000_000, files: 3000 };

/** Whether a name is that of a tool's own folder, which no test reads. */
export function isToolState(name: string, folder: string): boolean {
  return TOOL_STATE.test(name) || (folder.endsWith('node_modules') && PACKAGE_CACHES.test(name));
}

/**
 * What a copy of the workspace holds: all that git lists, and what it ignores unless that is large. Only
 * installed packages and such large files are links to the user's own, and the hook guards those.
 */
export function workspaceTree(root: string, linksLarge = true): FolderEntry {
  const files = listFiles(root);
  const listed = new Set([...files, ...files.flatMap(ancestorsOf)]);

  function entriesOf(
    folder: string,
    entryOf: (item: Dirent, file: string) => Entry | undefined,
  ): FolderEntry {
    const items = itemsIn(join(root, folder)).filter(({ name }) => !TOOL_STATE.test(name));
    return folderOf(items.map((item) => [item.name, entryOf(item, posix.join(folder, item.name))]));
  }

  function entryOf(item: Dirent, file: string): Entry | undefined {
    const path = join(root, file);
    if (file.endsWith(LOCAL_FOLDER)) return undefined;
    if (item.name === 'node_modules') return existsSync(path) ? packagesIn(realpathSync(path)) : undefined;
    if (item.isSymbolicLink()) return linkLike(path);
    if (item.isDirectory()) {
      const isCopied =
        listed.has(file) || !(existsSync(join(path, 'pyvenv.cfg')) || (linksLarge && isCrowded(path)));
      return isCopied ? entriesOf(file, entryOf) : { kind: 'link', to: path };
    }
    // A socket or a pipe belongs to a process that is not the trial's.
    if (!item.isFile()) return undefined;
    const { size = 0, ctimeMs } = statSync(path, { throwIfNoEntry: false }) ?? {};
    const isLinked = linksLarge && size > MOST.bytes && !listed.has(file) && !DATABASE.test(file);
    return isLinked ? { kind: 'link', to: path } : { kind: 'file', from: path, stamp: `${size} ${ctimeMs}` };
  }

  /** A real folder with a link for each package, so that the workspace's own packages lead into the copy. */
  function packagesIn(folder: string): FolderEntry {
    const packageOf = (item: Dirent): Entry => {
      const path = join(folder, item.name);
      if (item.isSymbolicLink()) return linkLike(path);
      if (item.isFile()) return { kind: 'file', from: path };
      return /^@|^\.bin$/.test(item.name) ? packagesIn(path) : { kind: 'link', to: path };
    };
    const items = itemsIn(folder).filter(({ name }) => !PACKAGE_CACHES.test(name));
    return folderOf(items.map((item) => [item.name, packageOf(item)]));
  }

  function linkLike(path: string): Entry {
    const text = readlinkSync(path);
    const target = resolve(dirname(path), text);
    const inside = relativeInside(root, target);
    if (inside === undefined) return { kind: 'link', to: target };
    return isAbsolute(text) || !relativeInside(root, path)
      ? { kind: 'inner-link', to: inside }
      : { kind: 'link', to: text };
  }

  return entriesOf('.', entryOf);
}

function isCrowded(folder: string): boolean {
  const pending = [folder];
  let count = 0;
  for (const path of pending) {
    const items = itemsIn(path).filter(({ name }) => name !== 'node_modules');
    if ((count += items.length) > MOST.files) return true;
    pending.push(...items.filter((item) => item.isDirectory()).map(({ name }) => join(path, name)));
  }
  return false;
}

/** Another task may remove a folder at any time, and a container may leave one that is closed to us. */
function itemsIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES', 'EPERM')) return [];
    throw error;
  }
}
