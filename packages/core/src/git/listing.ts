import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { compareText, unique } from '../collections';
import { tryGit, splitRecords } from './git';
import { LOCAL_FOLDER } from '../files/paths';

const NEVER_LISTED = /(^|\/)(node_modules|\.codedecay\/local)\//;

/** The files under a folder that git tracks or would track; without git, all but dependencies and builds. */
export function listFiles(folder: string): string[] {
  const listed = tryGit(folder, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const deleted = new Set(splitRecords(tryGit(folder, ['ls-files', '-z', '--deleted']) ?? ''));
  const files = listed
    ? unique(splitRecords(listed)).filter((file) => !deleted.has(file) && !NEVER_LISTED.test(file))
    : walk(folder);
  return files.sort(compareText);
}

function walk(folder: string): string[] {
  if (!existsSync(join(folder, '.'))) return [];
  const ignore = ['node_modules', '.git', '.nx', '.turbo', '.venv', 'dist', LOCAL_FOLDER].map(
    (name) => `**/${name}`,
  );
  return globSync('**', { cwd: folder, dot: true, followSymbolicLinks: false, ignore });
}
