import { symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { createWorkspace } from '@codedecay/testing';
import fc from 'fast-check';
import { createPathResolver } from './resolve';

const FILES = [
  'main.go',
  'libs/cart/main.go',
  'libs/cart/index.ts',
  'libs/cart/src/index.ts',
  'libs/cart/src/my file.ts',
  'libs/cart/src/café.ts',
  'libs/tax/src/index.ts',
  'libs/cart/src/main/java/shop/Fee.java',
  'libs/tax/src/main/java/shop/Fee.java',
];
const outer = createWorkspace({
  'elsewhere/src/index.ts': '',
  ...Object.fromEntries(FILES.map((file) => [`repo/${file}`, ''])),
});
symlinkSync(outer.path('elsewhere'), outer.path('repo/libs/cart/link'));
const [inCart, atTop] = ['libs/cart', '.'].map((project) => createPathResolver(outer.path('repo'), project));

describe("a path in a project's report", () => {
  it.each([
    ['src/index.ts', 'libs/cart/src/index.ts'],
    ['.\\src\\index.ts', 'libs/cart/src/index.ts'],
    ['libs/tax/src/index.ts', 'libs/tax/src/index.ts'],
    ['../tax/src/index.ts', 'libs/tax/src/index.ts'],
    ['/ci/repo/libs/tax/src/index.ts', 'libs/tax/src/index.ts'],
    ['/app/src/index.ts', 'libs/cart/src/index.ts'],
    ['C:\\ci\\libs\\cart\\main.go', 'libs/cart/main.go'],
    ['file:///C:/ci/libs/cart/src/my%20file.ts', 'libs/cart/src/my file.ts'],
    ['src/cafe\u0301.ts', 'libs/cart/src/café.ts'],
    ['shop/Fee.java', 'libs/cart/src/main/java/shop/Fee.java'],
  ])('%s is %s', (reported, file) => expect(inCart(reported)).toBe(file));

  it('may be an absolute path or URL of this checkout', () => {
    const path = outer.path('repo/libs/cart/src/my file.ts');
    expect([inCart(path), inCart(pathToFileURL(path).href)]).toEqual(
      Array(2).fill('libs/cart/src/my file.ts'),
    );
  });

  it.each([
    ['two files fit', '/app/main.go'],
    ['it is in a project that is gone', '/ci/libs/gone/src/index.ts'],
    ["it is a dependency's", 'node_modules/x/src/index.ts'],
    ['it leaves the workspace', '../../../elsewhere/src/index.ts'],
    ['a link leaves the workspace', 'link/src/index.ts'],
    ['it is a folder', 'src'],
  ])('is no file when %s', (_, reported) => expect(inCart(reported)).toBeUndefined());

  it('is a file of the workspace or nothing, whatever it holds', () => {
    const part = fc.oneof(
      fc.constantFrom('..', '', 'src', 'link', 'elsewhere', 'index.ts', 'file:', '\0'),
      fc.string(),
    );
    fc.assert(
      fc.property(
        fc.array(part),
        (parts) => void expect([undefined, ...FILES]).toContain(inCart(parts.join('/'))),
      ),
      { seed: 3, numRuns: 300 },
    );
  });
});

describe('a path without its source root', () => {
  it('is the one nearest to the report, and no guess without that', () => {
    expect(atTop('shop/Fee.java', ['libs/tax/target', 'libs/tax', 'libs'])).toBe(
      'libs/tax/src/main/java/shop/Fee.java',
    );
    expect(atTop('shop/Fee.java')).toBeUndefined();
  });
});
