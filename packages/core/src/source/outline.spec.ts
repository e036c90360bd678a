import { fileKindOf } from './file-kinds';
import { outlineOf } from './outline';

/** The lines marked with "//+" are the ones with runtime code. */
function expectCode(file, text) {
  const marked = text.split('\n').flatMap((line, at) => (line.endsWith('//+') ? [at + 1] : []));
  expect([...outlineOf(file, text).code]).toEqual(marked);
}

describe('the outline of a script', () => {
  it('leaves out comments, brackets, types, imports and re-exports', () => {
    expectCode(
      'a.ts',
      `'use strict';
import {
  a,
} from 'a';
const { b } = require('b');
export * from 'c';
export { a };
export type Id =
  | string
  | number;
export interface Item {
  id: Id;
}
declare const version: string;
/* one
   two */
let later: number;
export function overloaded(a: string): void;
export function overloaded(a: unknown) { //+
  if (a) { //+
    later = 1; //+
  } else {
    later = import('d'); //+
  }
}
export class Box<T> { //+
  private held?: T;
  size = 0; //+
}
export const text = \`first //+
// not a comment //+
\`; //+
export default text;`,
    );
  });

  it("honours the tools' own ignore comments", () => {
    expectCode(
      'a.js',
      `/* istanbul ignore next */
function debug() {
  print();
}
/* c8 ignore next 2 */
one();
two();
three(); //+
/* v8 ignore start */
four();
/* v8 ignore stop */
five(); //+`,
    );
    expectCode('a.js', '/* istanbul ignore file */\nrun();');
  });

  it('takes text that does not parse for code', () => {
    expectCode('a.js', 'function ( { oops //+\n\nrun(); //+');
  });
});

describe('kinds of file', () => {
  it.each([
    ['apps/docs/src/page.tsx', 'apps/docs', 'source'],
    ['packages/test/index.js', 'packages/test', 'source'],
    ['apps/web/src/app/app.config.ts', 'apps/web', 'source'],
    ['src/latest.ts', '.', 'source'],
    ['src/ab-test.ts', '.', 'source'],
    ['apps/web/vite.config.ts', 'apps/web', 'other'],
    ['src/types.d.ts', '.', 'other'],
    ['README.md', '.', 'other'],
    ['src/a.spec.tsx', '.', 'test'],
    ['svc/src/test/java/ATest.java', 'svc', 'test'],
    ['pkg/a_test.go', '.', 'test'],
  ])('%s in %s is %s', (file, root, kind) => expect(fileKindOf(file, root)).toBe(kind));
});
