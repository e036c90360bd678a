import { copyFileSync, existsSync, statSync, utimesSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { withTemporaryFolder } from '../files/io';
import { LOCAL_FOLDER } from '../files/paths';
import { linesOf } from '../model/lines';
import { languageOf } from '../source/file-kinds';
import { git, splitRecords } from './git';
import { parsePatch, type Hunk } from './patch';

export interface FileChange {
  file: string;
  status: 'added' | 'modified' | 'renamed' | 'deleted' | 'submodule';
  /** The path at the base, for a renamed file. */
  previous?: string;
  hunks: Hunk[];
}

/** Each flag overrides a setting with which users reshape their own diffs. */
const DIFF = [
  'diff',
  '--relative',
  '--find-renames',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--ignore-submodules=none',
  '--submodule=short',
  '--diff-algorithm=myers',
];
const PATCH = [
  '--unified=0',
  '--inter-hunk-context=0',
  '--ignore-cr-at-eol',
  '--src-prefix=a/',
  '--dst-prefix=b/',
];
const OUR_FILES = `:(exclude,glob)**/${LOCAL_FOLDER}/**`;
const SUBMODULE_MODE = '160000';

/** What differs between a commit and the working tree, with untracked files included and renames followed. */
export function diffWorkingTree(root: string, commit: string): Promise<FileChange[]> {
  return withTemporaryFolder(async (folder) => {
    const env = indexWithUntrackedFiles(root, join(folder, 'index'));
    const diff = (flags: string[], paths: string[]) =>
      git(root, [...DIFF, ...flags, commit, '--', ...paths], env);

    const changes = parseRaw(diff(['--raw', '-z'], ['.', OUR_FILES]));
    const hunks = parsePatch(diff(PATCH, ['.', OUR_FILES]));
    // Git shows no lines of a file that an attribute or one NUL byte marks as binary, but it is still code.
    const hidden = changes.filter(({ file, edited }) => edited && languageOf(file) && !hunks.has(file));
    for (const { file, previous } of hidden) {
      const paths = [file, previous ?? file].map((path) => `:(literal)${path}`);
      hunks.set(file, parsePatch(diff([...PATCH, '--text'], paths)).get(file) ?? []);
    }
    return changes.map(({ edited, ...change }) => ({
      ...change,
      hunks: (edited && hunks.get(change.file)) || [],
    }));
  });
}

export function addedLines({ hunks }: FileChange): number[] {
  return hunks.flatMap(({ line, added }) => linesOf([line, line + added - 1]));
}

/** A plain `mv` counts as a rename only once git knows the new path. It learns that in a copy of the index. */
function indexWithUntrackedFiles(root: string, copy: string): NodeJS.ProcessEnv {
  const index = resolve(root, git(root, ['rev-parse', '--git-path', 'index']).trim());
  if (existsSync(index)) {
    copyFileSync(index, copy);
    // Git rereads files that are as new as the index; a newer copy would hide edits of that same second.
    const { atime, mtime } = statSync(index);
    utimesSync(copy, atime, mtime);
  }
  const env = { GIT_INDEX_FILE: copy };
  const untracked = splitRecords(
    git(root, ['ls-files', '-z', '--others', '--exclude-standard', '.', OUR_FILES]),
  );
  // A closing slash marks a repository of its own, which git cannot add.
  const files = untracked.filter((file) => !file.endsWith('/'));
  for (let start = 0; start < files.length; start += 1000) {
    git(
      root,
      ['--literal-pathspecs', 'add', '--intent-to-add', '--', ...files.slice(start, start + 1000)],
      env,
    );
  }
  return env;
}

function parseRaw(output: string): (Omit<FileChange, 'hunks'> & { edited: boolean })[] {
  const records = splitRecords(output).values();
  const changes = [];
  for (const record of records) {
    const [, mode, , , code = ''] = record.split(' ');
    const previous = code.startsWith('R') ? records.next().value : undefined;
    const file = records.next().value ?? '';
    const status = statusOf(code, mode);
    changes.push({
      file,
      status,
      previous,
      edited: code !== 'R100' && code !== 'D' && status !== 'submodule',
    });
  }
  return changes;
}

function statusOf(code: string, mode?: string): FileChange['status'] {
  if (mode === SUBMODULE_MODE) return 'submodule';
  return code === 'A' ? 'added' : code === 'D' ? 'deleted' : code.startsWith('R') ? 'renamed' : 'modified';
}
