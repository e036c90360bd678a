import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { compareText, listFiles, relativeInside, sha256, tryGit, unique, UsageError } from '@codedecay/core';
import { findWorkspaceRoot } from '@codedecay/pipeline';
import { Refusal } from './request';

export interface Checkout {
  /** The top of the workspace. */
  root: string;
  /** Inside git's own folder, so that it never enters the tree and each worktree has its own. */
  store: string;
}

export function openCheckout(start: string): Checkout {
  const root = findWorkspaceRoot(start);
  const store = tryGit(root, ['rev-parse', '--git-path', 'codedecay']);
  if (!store)
    throw new UsageError(
      `${root} is not in a git repository. The behaviour lock keeps its baselines in one: run "git init".`,
    );
  return { root, store: resolve(root, store) };
}

/** A path from a client as a workspace-relative one. It may not lead out, by `..` or through a link. */
export function insidePath(root: string, given: string): string {
  const path = isAbsolute(given) ? undefined : relativeInside(root, resolve(root, given));
  if (path === undefined || given.includes('\0') || /(^|\/)(\.git|node_modules)(\/|$)/.test(path)) {
    throw new Refusal(`"${given}" is not a path inside the repository. Give it relative to ${root}.`);
  }
  let existing = join(root, path);
  while (!lstatSync(existing, { throwIfNoEntry: false })) existing = dirname(existing);
  if (!existsSync(existing) || realpathSync.native(existing) !== existing) {
    throw new Refusal(`"${given}" is a symbolic link, or lies behind one. Name the real path.`);
  }
  return path;
}

/** SHA-256 by workspace-relative path. */
export type Digests = Record<string, string>;

export function digestsOf(root: string, files: string[]): Digests {
  return Object.fromEntries(
    files.flatMap((file) => {
      const path = join(root, file);
      const stats = lstatSync(path, { throwIfNoEntry: false });
      return stats?.isFile()
        ? [[file, sha256(readFileSync(path))]]
        : stats?.isSymbolicLink()
          ? [[file, sha256(`link to ${readlinkSync(path)}`)]]
          : [];
    }),
  );
}

/** Every tracked or unignored file, as it is now. */
export function snapshot(root: string): Digests {
  return digestsOf(root, listFiles(root));
}

export interface Difference {
  file: string;
  change: 'added' | 'removed' | 'changed';
}

export function differences(before: Digests, after: Digests): Difference[] {
  return unique([...Object.keys(before), ...Object.keys(after)])
    .filter((file) => before[file] !== after[file])
    .sort(compareText)
    .map((file) => ({ file, change: !(file in before) ? 'added' : file in after ? 'changed' : 'removed' }));
}

export function listDifferences(found: Difference[]): string {
  return found.map(({ file, change }) => `${file} (${change})`).join(', ');
}
