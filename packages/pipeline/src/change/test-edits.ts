import { languageOf, splitLines } from '@codedecay/core';
import { onlyAddsTests } from './additions';
import type { ChangedFile, Scope } from './scope';

/** A scope that can also read the merge base, as it can while a run is planned. */
export interface History extends Scope {
  textAtBase(file: string): string;
}

/** Comments that say how a test file runs. */
const PRAGMA = /@(jest|vitest)-environment/;

/** Whether a change to a test file may make the tests prove less than they did. */
export function mayWeaken({ file, status, hunks }: ChangedFile, { textAtBase, textOf }: History): boolean {
  // A new manual mock replaces a module for the old tests too.
  if (status === 'added') return file.includes('__mocks__/');
  if (status !== 'modified') return status !== 'submodule';
  if (file.endsWith('.snap')) return hunks.some(({ removed }) => removed.length > 0);
  if (
    hunks.some(({ line, added, removed }) =>
      [...removed, ...splitLines(textOf(file) ?? '').slice(line - 1, line - 1 + added)].some((text) =>
        PRAGMA.test(text),
      ),
    )
  )
    return true;
  return languageOf(file) !== 'javascript' || !onlyAddsTests(file, textAtBase(file), textOf(file) ?? '');
}
