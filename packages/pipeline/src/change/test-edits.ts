import { onlyAddsTests } from './additions';
import type { ChangedFile, Scope } from './scope';

/** A scope that can also read the merge base, as it can while a run is planned. */
export interface History extends Scope {
  textAtBase(file: string): string;
}

/** Whether a change to a test file may make the tests prove less than they did. */
export function mayWeaken({ file, status, hunks }: ChangedFile, { textAtBase, textOf }: History): boolean {
  if (status === 'added') return actsOnOldTests(file, textOf(file) ?? '');
  if (status !== 'modified') return status !== 'submodule';
  if (file.endsWith('.snap')) return hunks.some(({ removed }) => removed.length > 0);
  return !onlyAddsTests(file, textAtBase(file), textOf(file) ?? '');
}

/** A manual mock replaces a module for them too, and these hooks of pytest and Go run around them. */
function actsOnOldTests(file: string, text: string): boolean {
  if (/(^|\/)conftest\.py$/.test(file)) return /\b(autouse|collect_ignore|pytest_)/.test(text);
  return file.endsWith('_test.go') ? /^func (init|TestMain)\(/m.test(text) : file.includes('__mocks__/');
}
