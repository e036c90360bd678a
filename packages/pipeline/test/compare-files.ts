// The change by meaning between two sets of files, with no git and no disk.
import { structuredPatch } from 'diff';
import { readMeanings } from '../src/change/meaning';
import { changedLines, createScope } from '../src/change/scope';
import { outlineOf } from '@codedecay/core';

function hunksOf(before, after) {
  return structuredPatch('', '', before, after, '', '', { context: 0 }).hunks.map(
    ({ newStart, newLines, lines }) => ({
      line: newStart,
      added: newLines,
      removed: lines.filter((line) => line.startsWith('-')).map((line) => line.slice(1)),
    }),
  );
}

/** `renames` maps a file of today to its path at the base. */
export function compareFiles(before, after, renames = {}) {
  const gone = Object.keys(before).filter(
    (file) => !(file in after) && !Object.values(renames).includes(file),
  );
  const files = [
    ...gone.map((file) => ({ file, status: 'deleted', hunks: [] })),
    ...Object.keys(after).map((file) => {
      const old = before[renames[file] ?? file];
      const status = renames[file] ? 'renamed' : old === undefined ? 'added' : 'modified';
      return { file, status, previous: renames[file], hunks: hunksOf(old ?? '', after[file]) };
    }),
  ];
  const scope = createScope(
    { base: 'base', files },
    [],
    { scope: 'changed', exclude: [] },
    (file) => after[file],
  );
  const meanings = readMeanings({ ...scope, textAtBase: (file) => before[file] });
  return {
    ...meanings,
    /** Only the lists that hold something. */
    summaryOf(file) {
      const meaning = meanings.of(file);
      const { code } = outlineOf(file, after[file]);
      const lines = changedLines({ ...files.find((one) => one.file === file), meaning }).filter((line) =>
        code.has(line),
      );
      return Object.fromEntries(Object.entries({ ...meaning, lines }).filter(([, { length }]) => length > 0));
    },
  };
}
