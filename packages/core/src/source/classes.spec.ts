import { didRun, isCounted } from './did-run';
import { roleOf } from './file-kinds';
import { outlineOf } from './outline';

const codeOf = (file, ...lines) => [...outlineOf(file, `${lines.join('\n')}\n`).code];

describe('what has no code', () => {
  it.each([
    [
      'a.h',
      ['int twice(int a);', 'struct pair {', '  int left;', '};', 'static int one(void) { return 1; }'],
      [5],
    ],
    ['A.cs', ['namespace Shop;', 'public interface ICart', '{', '    int Total();', '}'], []],
    [
      'a.rs',
      [
        'fn one() -> i32 {',
        '    1',
        '}',
        '#[cfg(test)]',
        'mod tests {',
        '    fn t() { one(); }',
        '}',
        'fn two() {}',
      ],
      [1, 2, 8],
    ],
    ['a.ts', ['export abstract class Repo {', '  abstract get(id: string): number;', '}'], []],
    [
      'a.js',
      [
        "module.exports = { ...require('./a'), b: require('./b') };",
        'if (import.meta.vitest) {',
        '  test();',
        '}',
      ],
      [],
    ],
    [
      'A.vue',
      [
        '<script setup lang="ts">',
        'import type {',
        '  Ref,',
        "} from 'vue';",
        'defineProps<P>();',
        'go();',
        '</script>',
      ],
      [6],
    ],
  ])('has no class in %s', (file, lines, expected) => expect(codeOf(file, ...lines)).toEqual(expected));

  it('includes a .NET project of tests', () =>
    expect(roleOf('src/Shop.Tests/CartTests.cs', '.').role).toBe('support'));
});

describe('Python', () => {
  it('has no class for what coverage.py excludes, or for a function that holds only such lines', () => {
    const outline = outlineOf(
      'a.py',
      'def total():\n    raise NotImplementedError\n\ndef one():\n    return 1\n',
    );
    expect([1, 2, 4, 5].filter((line) => isCounted({ lines: '1--10' }, outline, line))).toEqual([4, 5]);
  });

  it('has run no line of a statement that never started', () => {
    const outline = outlineOf(
      'a.py',
      'def label(o):\n    return dict(\n        a=1 if o else 2,\n        b=3,\n    )\n',
    );
    expect([didRun({ lines: '10' }, outline, 4), didRun({ lines: '11' }, outline, 4)]).toEqual([
      false,
      undefined,
    ]);
  });
});

it('takes the later lines of a text to have run with its first, where a tool lists only that', () => {
  const outline = outlineOf('a.ts', 'export const robots = `one\ntwo ${a}\nthree`;\n');
  const ranWith = (lines) => [2, 3].map((line) => didRun({ lines }, outline, line));
  expect(['1', '0', '-'].map(ranWith)).toEqual([
    [true, true],
    [false, false],
    [undefined, undefined],
  ]);
});

it('gives an empty class no class where the tool does not count it', () => {
  const outline = outlineOf('a.ts', 'export class Refusal extends Error {}\nuse();\n');
  expect(['-1', '11', '00'].map((lines) => isCounted({ lines }, outline, 1))).toEqual([false, true, true]);
});
