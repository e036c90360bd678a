import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Kept } from '@codedecay/adapters';
import {
  fileNameFor,
  LOCAL_FOLDER,
  readTextIfPresent,
  sha256,
  writeAtomically,
  type Folder,
} from '@codedecay/core';

export const MEMORY_FOLDER = `${LOCAL_FOLDER}/memory`;
const FORMAT_VERSION = 2;
const MOST_BYTES = 50_000_000;

/** The files that a check could read in one run. */
export interface FileState {
  digests: Record<string, string>;
  /** The merge base, which has the text of each file that `texts` lacks. */
  base?: string;
  texts: Record<string, string>;
}

export interface Stored {
  /** A digest of all else that the results depend on, CodeDecay's version included. */
  settings: string;
  files: FileState;
  records: Record<string, Record<string, Kept<unknown>>>;
}

const pathOf = (workspace: Folder, checkId: string) =>
  workspace.path(`${MEMORY_FOLDER}/${fileNameFor(checkId)}.json`);
const frame = (body: string) =>
  `{"formatVersion":${FORMAT_VERSION},"sha256":"${sha256(body)}","memory":\n${body}\n}`;

/** Nothing comes back for a file that is damaged, or in another format. */
export function readMemory(workspace: Folder, checkId: string): Stored | undefined {
  const text = readTextIfPresent(pathOf(workspace, checkId));
  const body = text?.split('\n')[1];
  return body && text === frame(body) ? (JSON.parse(body) as Stored) : undefined;
}

/** Each check has one file. Those that were written longest ago go when the folder is full. */
export function writeMemory(workspace: Folder, checkId: string, stored: Stored): void {
  writeAtomically(pathOf(workspace, checkId), frame(JSON.stringify(stored)));
  const folder = workspace.path(MEMORY_FOLDER);
  const newestFirst = readdirSync(folder)
    .map((name) => ({
      path: join(folder, name),
      stats: statSync(join(folder, name), { throwIfNoEntry: false }),
    }))
    .sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0));
  let room = MOST_BYTES;
  for (const { path, stats } of newestFirst)
    if ((room -= stats?.size ?? 0) < 0) rmSync(path, { recursive: true, force: true });
}
