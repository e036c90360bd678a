import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { git, languageOf, splitRecords, tryGit, type Folder } from '@codedecay/core';
import type { Change } from './scope';

const ATTRIBUTE = 'linguist-generated';
/** The comments before a file's first code. Further down, a mark may be text that a generator is to write. */
const HEADER = /^(?:\s|\/\/.*|#.*|<\?php|\/\*[^]*?\*\/|<!--[^]*?-->|"""[^]*?""")*/;
const HEADER_LENGTH = 8000;
/** Each mark holds one of these. */
const WORDS = ['do not edit', 'do not modify', '@generated'];
const MARKS = [
  // Go's header, and the many ways in which other generators say the same.
  /^\W*(Code |This (file|code) (is|was|has been) )?(auto(matically)?[- ]?)?generated\b.*\s+\W*(Please )?do not (edit|modify)\b/im,
  /(^[\s/*#<!"-]*|\b(is|was|automatically) )@generated(?![\w/-])/m,
];

/** The source files that are marked as generated, each with its mark. */
export function generatedFiles(
  workspace: Folder,
  { head, files }: Change,
  isSource: (file: string) => boolean,
): Record<string, string> {
  const root = workspace.workspaceRoot;
  const code = workspace.files().filter(languageOf);
  // Git finds the few files that are worth reading much faster.
  const search = ['grep', '-z', '-l', '-i', '-F', '--untracked', ...WORDS.flatMap((words) => ['-e', words])];
  const found = head ? splitRecords(tryGit(root, search) ?? '') : code;
  const mayHaveHeader = new Set([...found, ...files.map(({ file }) => file)]);
  const attributes = head ? attributesOf(root, code) : new Map<string, boolean>();
  return Object.fromEntries(
    code.flatMap((file) => {
      const mark = markOf(attributes.get(file), () =>
        mayHaveHeader.has(file) ? workspace.read(file) : undefined,
      );
      return mark && isSource(file) ? [[file, mark]] : [];
    }),
  );
}

/** An attribute that is switched off wins over a header, so that a file can be judged all the same. */
export function markOf(attribute: boolean | undefined, read: () => string | undefined): string | undefined {
  if (attribute !== undefined) return attribute ? `${ATTRIBUTE} in .gitattributes` : undefined;
  const header = HEADER.exec(read()?.slice(0, HEADER_LENGTH) ?? '')?.[0] ?? '';
  return MARKS.some((mark) => mark.test(header)) ? 'a comment at its top' : undefined;
}

/** `check-attr` can read a commit only from git 2.40 on, so the commit goes into an index of our own. */
export function attributesAt(root: string, commit: string, files: string[]): Map<string, boolean> {
  const folder = mkdtempSync(join(tmpdir(), 'codedecay-index-'));
  const env = { GIT_INDEX_FILE: join(folder, 'index') };
  try {
    git(root, ['-c', 'core.splitIndex=false', 'read-tree', commit], env);
    return attributesOf(root, files, ['--cached'], env);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function attributesOf(root: string, files: string[], flags: string[] = [], env?: NodeJS.ProcessEnv) {
  const answer = git(root, ['check-attr', '-z', '--stdin', ...flags, ATTRIBUTE], env, files.join('\0'));
  const attributes = new Map<string, boolean>();
  for (const [, file = '', value] of answer.matchAll(/([^\0]*)\0[^\0]*\0([^\0]*)\0/g))
    if (value !== 'unspecified') attributes.set(file, value !== 'unset' && value !== 'false');
  return attributes;
}
