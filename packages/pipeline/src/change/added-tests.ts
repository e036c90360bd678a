import { addedLines, isScript, splitLines } from '@codedecay/core';
import type { ChangedFile, ReadText } from './scope';

const bare = (line: string) => line.replace(/[\s'"`,]|\basync\b/g, '');

/** By test file: the new lines, less those that have only moved or been formatted. A test that starts on one is new. */
export function addedTestLines(
  changes: ChangedFile[],
  textOf: ReadText,
): Record<string, number[]> | undefined {
  const tests = changes.filter(({ file, kind }) => kind === 'test' && isScript(file));
  const removed = new Set(tests.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.removed.map(bare))));
  const entries = tests.flatMap((change) => {
    const lines = splitLines(textOf(change.file) ?? '');
    const isNew = (line: number) =>
      /\b(it|test)\s*[.(]|^\s*[\]`]\)?\(/.test(lines[line - 1] ?? '') &&
      !removed.has(bare(lines[line - 1] ?? ''));
    const added = addedLines(change).filter(isNew);
    return added.length > 0 ? [[change.file, added] as const] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
