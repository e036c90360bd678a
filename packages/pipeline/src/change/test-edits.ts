import { languageOf, type BaseFile } from '@codedecay/core';
import { onlyAddsTests } from './additions';
import { compareExpectations } from './expectations';
import { textBefore } from './meaning/text';
import type { ChangedFile, Scope } from './scope';
import { compareTestBlocks, type TestEdit } from './test-blocks';
import { grammarOf } from './test-grammar';

/** Whether a change to a test file may make the tests prove less than they did. */
export function mayWeaken({ file, status, hunks }: ChangedFile, { textOf }: Scope): boolean {
  if (status === 'added') return actsOnOldTests(file, textOf(file) ?? '');
  if (status !== 'modified') return status !== 'submodule';
  if (file.endsWith('.snap')) return hunks.some(({ removed }) => removed.length > 0);
  const text = textOf(file) ?? '';
  return !languageOf(file) || !compareTests(file, textBefore(text, hunks), text).onlyAdds;
}

/** What an edit does to the old tests of a file. */
export function compareTests(file: string, before: string, after: string): TestEdit {
  if (languageOf(file) !== 'javascript') return compareTestBlocks(file, before, after);
  return onlyAddsTests(file, before, after)
    ? { onlyAdds: true, mayBeWeaker: false, keptLines: [] }
    : { onlyAdds: false, ...compareExpectations(file, before, after) };
}

/** The same, as the replay is told it. */
export function keptBy({ mayBeWeaker, keptLines }: TestEdit): Partial<BaseFile> {
  return mayBeWeaker ? { keptLines } : { keepsExpectations: true };
}

/** A manual mock replaces a module for them too, and some hooks of pytest and Go run around them. */
export function actsOnOldTests(newFile: string, text: string): boolean {
  const { ambient } = grammarOf(newFile) ?? {};
  return ambient ? ambient.file.test(newFile) && ambient.text.test(text) : newFile.includes('__mocks__/');
}
