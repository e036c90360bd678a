import { formatMutationRange, widen } from './ranges';

const widened = (text, ...changed) => widen('a.ts', text, changed).map(formatMutationRange);

describe('widening', () => {
  it('leaves a line alone that holds its expressions whole', () => {
    expect(widened('function f(a) {\n  g();\n  return a + 1;\n}\n', [3, 3])).toEqual(['3-3']);
  });

  it.each([1, 2, 3])('takes the whole condition when line %i of it changes', (line) => {
    expect(widened('if (a &&\n  b > 1 &&\n  c) {\n  run();\n}\n', [line, line])).toEqual([
      `${line}-${line}`,
      '1:4-3:3',
    ]);
  });

  it('takes a literal that opens on a changed line, but not one that only holds it', () => {
    const text = "const all = [\n  'a',\n  'b',\n];\n";
    expect(widened(text, [1, 1])).toEqual(['1-1', '1:12-4:1']);
    expect(widened(text, [3, 3])).toEqual(['3-3']);
  });

  it('takes a new function up to its closing bracket', () => {
    expect(widened('old();\nfunction f() {\n  return 1;\n}\n', [2, 3])).toEqual(['2-3', '2:0-4:1']);
  });

  it('drags in no unchanged function body', () => {
    const text = 'const kept = items.filter((item) => {\n  log(item);\n  return item.ok;\n});\n';
    expect(widened(text, [1, 1])).toEqual(['1-1']);
    expect(widened(text, [3, 3])).toEqual(['3-3']);
  });

  it('keeps the lines of a file that it cannot parse', () => {
    expect(widen('a.js', '<<<\nconst a = 1 +\n  2;\n', [[2, 2]])).toEqual([[2, 2]]);
  });
});
