import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { compareText, unique } from '../collections';
import { tryGit, splitRecords } from './git';
import { LOCAL_FOLDER } from '../files/paths';

const NEVER_LISTED = /(^|\/)(node_modules|\.codedecay\/local)\//;

/** The files under a folder that git tracks or would track; without git, all but dependencies and builds. */
export function listFiles(folder: string): string[] {
  const listed = tryGit(folder, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const files = listed
    ? unique(splitRecords(listed)).filter((file) => !NEVER_LISTED.test(file) && isPresent(join(folder, file)))
    : walk(folder);
  return files.sort(compareText);
}

/** Git also lists what is deleted, and what a sparse checkout leaves out. */
function isPresent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    // A file has taken the place of one of its folders.
    return false;
  }
}

function walk(folder: string): string[] {
  if (!existsSync(join(folder, '.'))) return [];
  const ignore = ['node_modules', '.git', '.nx', '.turbo', '.venv', 'dist', LOCAL_FOLDER].map(
    (name) => `**/${name}`,
  );
  return globSync('**', { cwd: folder, dot: true, followSymbolicLinks: false, ignore });
}
