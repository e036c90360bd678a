import { languageOf } from '@codedecay/core';
import { onlyAddsTests } from './additions';
import type { ChangedFile, Scope } from './scope';

/** A scope that can also read the merge base, as it can while a run is planned. */
export interface History extends Scope {
  textAtBase(file: string): string;
}

/** Whether a change to a test file may make the tests prove less than they did. */
export function mayWeaken({ file, status, hunks }: ChangedFile, { textAtBase, textOf }: History): boolean {
  // A new manual mock replaces a module for the old tests too.
  if (status === 'added') return file.includes('__mocks__/');
  if (status !== 'modified') return status !== 'submodule';
  if (file.endsWith('.snap')) return hunks.some(({ removed }) => removed.length > 0);
  return languageOf(file) !== 'javascript' || !onlyAddsTests(file, textAtBase(file), textOf(file) ?? '');
}
