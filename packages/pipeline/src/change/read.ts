import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import {
  commitOf,
  diffWorkingTree,
  fileAtCommit,
  findMergeBase,
  memoize,
  readOwnText,
  tryGit,
} from '@codedecay/core';
import type { FileChange } from '@codedecay/core';
import type { Change, ReadText } from './scope';

export interface ScopeRequest {
  base?: string;
  head?: string;
}

export async function readChange(root: string, request: ScopeRequest): Promise<Change> {
  const base = request.base === undefined ? undefined : findMergeBase(root, request.base, request.head);
  const modifiedMs = ({ file, status }: FileChange) =>
    status === 'deleted' ? 0 : (lstatSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const files = base ? await diffWorkingTree(root, base) : [];
  return {
    baseRef: request.base,
    base,
    head: commitOf(root, 'HEAD'),
    gitPrefix: tryGit(root, ['rev-parse', '--show-prefix']) || undefined,
    files: files.map((change) => ({ ...change, modifiedMs: modifiedMs(change) })),
  };
}

/** Reads each of the checkout's files once. */
export function checkoutReader(root: string): ReadText {
  return memoize((file) => readOwnText(join(root, file)));
}

/** Reads each of the merge base's files once. The file must be there. */
export function baseReader(root: string, { base = 'HEAD' }: Pick<Change, 'base'>): (file: string) => string {
  return memoize((file) => new TextDecoder().decode(fileAtCommit(root, base, file)));
}
