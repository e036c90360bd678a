import { transformSync } from 'esbuild';
import fc from 'fast-check';
import { format } from 'prettier';
import { compareFiles } from '../../../test/compare-files';

const lines = (...all) => `${all.join('\n')}\n`;
const summary = (before, after, file = 'a.ts') =>
  compareFiles({ [file]: before }, { [file]: after }).summaryOf(file);
const undone = (text, { edits }) =>
  edits
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .reduceRight((all, edit) => all.slice(0, edit.start) + edit.text + all.slice(edit.end), text);

const FEE = lines('export function fee(n) {', '  if (n > 100) return 0;', '  return n * RATE;', '}');
const RATE = lines('const RATE = 2;');

describe('a change to a script', () => {
  it.each([
    ['a comment', 'go(1);\n', 'go(1); // now\n'],
    [
      'an in-source test',
      "import a from 'a';\nif (import.meta.vitest) {\n  it(a, one);\n  it(a, two);\n}\n",
      "import a from 'b';\nif (import.meta.vitest) {\n  it(a, one);\n}\n",
    ],
    [
      'types',
      'function f(a) {\n  return a.b;\n}\n',
      'function f<T>(a?: T): number {\n  return (a as any)!.b;\n}\n',
    ],
    ['braces around one statement', 'if (a) go();\n', 'if (a) {\n  go();\n}\n'],
    ['an export before a function', 'function f() {\n  go();\n}\n', 'export function f() {\n  go();\n}\n'],
    [
      'the order of imports',
      "import a from 'a';\nimport b from 'b';\na(b);\n",
      "import b from 'b';\nimport a from 'a';\na(b);\n",
    ],
    [
      'the spelling of a path',
      "import fs from 'fs';\nimport b from './b';\nfs(b);\n",
      "import fs from 'node:fs';\nimport b from './b/index.js';\nfs(b);\n",
    ],
  ])('is none where it is only %s', (_, before, after) => expect(summary(before, after)).toEqual({}));

  it.each([
    [
      'one line among reformatted ones',
      'function f(){\na( 1 )\nb( 2 )\n}\n',
      'function f() {\n  a(1);\n  b(3);\n}\n',
      { lines: [3] },
    ],
    ['a dropped argument', 'go(1, 2);\n', 'go(1);\n', { lines: [1] }],
    ['reordered statements', 'one();\ntwo();\n', 'two();\none();\n', { lines: [2], removals: [1] }],
    ['a deleted guard', FEE, FEE.replace(/.*100.*\n/, ''), { removals: [2] }],
    [
      'a deleted else',
      lines('if (a) {', '  x();', '} else {', '  y();', '}'),
      lines('if (a) {', '  x();', '} {', '  y();', '}'),
      { lines: [4], removals: [1] },
    ],
    [
      "an import's target",
      "const h = require('./a').hash;\nh();\n",
      "const h = require('./b').hash;\nh();\n",
      { loadLines: [1] },
    ],
    [
      'an import that takes a global name',
      'fetch();\n',
      "import fetch from 'other';\nfetch();\n",
      { loadLines: [1] },
    ],
    [
      "a const enum's value",
      'const enum A {\n  B = 1,\n}\n',
      'const enum A {\n  B = 2,\n}\n',
      { loadLines: [2] },
    ],
    [
      'a type that is emitted',
      '@Injectable()\nclass A {\n  constructor(b: B) { go(); }\n}\n',
      '@Injectable()\nclass A {\n  constructor(b: C) { go(); }\n}\n',
      { lines: [3] },
    ],
    ['a directive', 'go();\n', "'use client';\ngo();\n", { loadLines: [1] }],
  ])('sees %s', (_, before, after, expected) => expect(summary(before, after)).toEqual(expected));

  it("tells a component's script from its template", () => {
    const tag = (code, markup) =>
      lines('<script setup>', code, '</script>', '<template>', markup, '</template>');
    expect(
      summary(tag('const a = f(1)', '<b>{{a}}</b>'), tag('const a = f(1);', '  <b>{{ a }}</b>'), 'A.vue'),
    ).toEqual({});
    expect(
      summary(tag('const a = f(1)', '<b>{{a}}</b>'), tag('const a = f(2)', '<i>{{a}}</i>'), 'A.vue'),
    ).toEqual({ lines: [2, 5] });
  });
});

describe('a declaration that moves', () => {
  const user = (from) => lines(`import { fee } from '${from}';`, 'fee(1);');

  it('has no class, within a file or to another, and neither has an import that follows it', () => {
    expect(summary(`${FEE}go();\n`, `go();\n${FEE}`)).not.toHaveProperty('lines');
    const change = compareFiles(
      { 'a.ts': `${RATE}${FEE}go();\n`, 'user.ts': user('./a') },
      { 'a.ts': 'go();\n', 'lib/fee.ts': RATE + FEE, 'user.ts': user('./lib/fee') },
    );
    expect(['a.ts', 'lib/fee.ts', 'user.ts'].map(change.summaryOf)).toEqual([
      {},
      { moved: [1, 2, 3, 4, 5] },
      {},
    ]);
    expect(change.bridges()).toEqual({ 'a.ts': '\nexport { fee as fee } from "./lib/fee";' });
  });

  it('is new where one of its names means something else there, or where it acts when it loads', () => {
    const after = { 'a.ts': RATE, 'b.ts': `const RATE = 3;\n${FEE}` };
    expect(compareFiles({ 'a.ts': RATE + FEE }, after).summaryOf('b.ts')).toEqual({ lines: [1, 2, 3, 4] });
    const effect = 'export const db = connect();\n';
    expect(compareFiles({ 'a.ts': effect }, { 'a.ts': '', 'b.ts': effect }).summaryOf('b.ts')).toEqual({
      lines: [1],
    });
  });

  it('keeps its imports where its whole file moves', () => {
    const change = compareFiles(
      { 'a/x.ts': user('./fee') },
      { 'b/x.ts': user('../a/fee') },
      { 'b/x.ts': 'a/x.ts' },
    );
    expect(change.summaryOf('b/x.ts')).toEqual({});
  });
});

describe('a change in a language that is not parsed', () => {
  const loop = (last) => lines('for a in b:', '    one(a)', last);
  it.each([
    ['a.py', 'x = f(a,b)\nif x:\n  go()\n', 'x = f(\n    a, b\n)  # now\nif x:\n    go()\n', {}],
    ['a.py', loop('    two(a)'), loop('two(a)'), { lines: [3] }],
    ['a.py', 'x = "a b"\n', 'x = "a  b"\n', { lines: [1] }],
    [
      'A.java',
      'class A {\n  int f()\n  {\n    return 1;\n  }\n}\n',
      'class A {\n  int f() { // one\n    return 1;\n  }\n}\n',
      {},
    ],
    ['a.go', 'func f() {\n\tone()\n\ttwo()\n}\n', 'func f() {\n\ttwo()\n}\n', { removals: [2] }],
  ])('follows what white space means in %s: %j', (file, before, after, expected) =>
    expect(summary(before, after, file)).toEqual(expected),
  );
});

describe('the edits to undo', () => {
  const editsOf = (before, after, file = 'a.ts') =>
    compareFiles({ [file]: before }, { [file]: after }).editsOf(file);

  it('are one for each edited function, and none for a new one or a rename', () => {
    const cart = (a, b) =>
      lines('class Cart {', `  add() { return ${a}; }`, `  drop() { return ${b}; }`, '}');
    const after = `${cart(3, 4)}function fresh() {\n  return 1;\n}\n`;
    const edits = editsOf(cart(1, 2), after);
    expect(edits.map(({ name, line }) => [name, line])).toEqual([
      ['Cart.add', 2],
      ['Cart.drop', 3],
    ]);
    expect(undone(after, edits[0])).toBe(after.replace('3', '1'));
    const renamed = (name) => `${FEE.replace('fee', name)}function total() {\n  return ${name}(1);\n}\n`;
    expect(editsOf(renamed('fee'), renamed('charge'))).toEqual([]);
  });

  const partsOf = (before, after, file) =>
    editsOf(before, after, file)[0].parts.map((part) => undone(after, part).replace(/[\s;]+/g, ' '));
  const within = (...body) => lines('function f(a) {', ...body, '}');

  it.each([
    [
      ['s.put(a).catch(() => {});', 'return a;'],
      ['s.put(a);', 'return -a;'],
      ['s.put(a).catch(() => {}) return -a', 's.put(a) return a'],
    ],
    [
      ['if (!a) return;', 'go(a);', 'end(1);'],
      ['go(a);', 'end(2);'],
      ['if (!a) return go(a) end(2)', 'go(a) end(1)'],
    ],
    [
      ['const b = a.b;', 'go();', 'use(b);', 'go();', 'end(1);'],
      ['go();', 'use(a);', 'go();', 'end(2);'],
      ['const b = a.b go() use(b) go() end(2)', 'go() use(a) go() end(1)'],
    ],
    [['go(a);'], ['const b = a;', 'go(b);'], []],
  ])('have parts that go back by themselves: %j', (before, after, parts) => {
    expect(partsOf(within(...before), within(...after))).toEqual(
      parts.map((part) => `function f(a) { ${part} } `),
    );
  });

  it('have such parts in Python too', () => {
    const code = (a, b) => lines('def f():', `    put(${a})`, `    return ${b}`);
    expect(partsOf(code(1, 2), code(3, 4), 'a.py')).toEqual([
      'def f(): put(1) return 4 ',
      'def f(): put(3) return 2 ',
    ]);
  });

  it('bring back the imports and helpers that the old code needs', () => {
    const before = lines(
      "import { pad } from 'pad';",
      'const two = (n) => pad(n, 2);',
      'export function show(n) {',
      '  return two(n);',
      '}',
    );
    const after = lines('export function show(n) {', '  return String(n);', '}');
    expect(undone(after, editsOf(before, after)[0])).toMatch(
      /^import \{ pad as pad \} from "pad";\nconst two = .*\nexport function show\(n\) \{\n {2}return two\(n\);/,
    );
  });

  it('name what the old code needs from another file and no longer finds', () => {
    const change = compareFiles(
      { 'fee.ts': FEE, 'a.ts': "import { fee } from './fee';\nexport const total = () => fee(1);\n" },
      { 'a.ts': 'export const total = () => 2;\n' },
    );
    expect(change.editsOf('a.ts')).toMatchObject([{ name: 'total', lacks: 'fee' }]);
  });

  it('are whole functions in other languages, with the imports that go with them', () => {
    const before = lines(
      'package a',
      '',
      'import (',
      '\t"fmt"',
      ')',
      '',
      'func Show(s string) string {',
      '\treturn fmt.Sprint(s)',
      '}',
    );
    const after = `${before.replaceAll('fmt.Sprint', 'strings.TrimSpace').replace('fmt', 'strings')}\nfunc Fresh() int {\n\treturn 1\n}\n`;
    const edits = editsOf(before, after, 'a.go');
    expect(edits).toMatchObject([{ name: 'Show', line: 8 }]);
    expect(undone(after, edits[0])).toBe(`${before}\nfunc Fresh() int {\n\treturn 1\n}\n`);
  });

  it("do not follow git's hunks where those cut across functions", () => {
    const before = lines('package a', '', 'func Fee(n int) int {', '\tn = n * 2', '\treturn n', '}');
    const fresh = ['', 'func double(n int) int {', '\tn = n * 2', '\treturn n', '\t// Done.', '}'];
    const after = lines('package a', '', 'func Fee(n int) int {', '\treturn double(n) + 1', '}', ...fresh);
    const edits = editsOf(before, after, 'a.go');
    expect(edits).toMatchObject([{ name: 'Fee', line: 4 }]);
    expect(undone(after, edits[0])).toBe(before + lines(...fresh));
  });

  it('leave out a docstring', () => {
    const before = lines('def fee(n):', '    """In cents."""', '    return n');
    expect(editsOf(before, before.replace('cents', 'euros'), 'a.py')).toEqual([]);
  });

  it('tell namesakes apart, bring back a removed helper, and take a rename for no edit', () => {
    const method = (name, ...body) => [`    def ${name}(self):`, ...body.map((one) => `        ${one}`)];
    const cart = (name) => [
      'class Cart:',
      ...method('total', `return self.${name}()`),
      ...method(name, 'n = 1', 'return n'),
    ];
    const before = lines(
      'RATE = 1',
      ...cart('add'),
      'class Till:',
      ...method('tax', 'return 2'),
      ...method('total', 'return self.tax()'),
    );
    const after = lines('RATE = 2', ...cart('plus'), 'class Till:', ...method('total', 'return 3'));
    const edits = editsOf(before, after, 'a.py');
    expect(edits).toMatchObject([{ line: 1 }, { name: 'total', line: 10 }]);
    expect(edits.map((edit) => undone(after, edit))).toEqual([
      after.replace('RATE = 2', 'RATE = 1'),
      before.replaceAll('add', 'plus').replace('RATE = 1', 'RATE = 2'),
    ]);
  });
});

describe('for any script', () => {
  const name = fc.constantFrom('a', 'b', 'total');
  const { statement } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 3, withCrossShrink: true },
      fc.oneof(name, fc.constantFrom('1', '0.50', '0xFF', "'x'", '"it\'s"', '`t${a}`', '/a/gi', 'null')),
      fc
        .tuple(tie('expression'), fc.constantFrom('+', '*', '&&', '||', '===', '<'), tie('expression'))
        .map((parts) => `(${parts.join(' ')})`),
      fc
        .tuple(name, fc.array(tie('expression'), { maxLength: 3 }))
        .map(([callee, args]) => `${callee}(${args})`),
      fc.tuple(tie('expression'), tie('expression')).map(([one, two]) => `({ 'key': ${one}, [b]: ${two} })`),
      fc
        .tuple(name, tie('expression'), tie('expression'))
        .map(([test, yes, no]) => `(${test} ? ${yes} : ${no})`),
      tie('expression').map((body) => `((n: number) => ${body})`),
      tie('expression').map((inner) => `(<p id='x'>one two {${inner}} <b>three</b>\n four</p>)`),
    ),
    statement: fc.oneof(
      { maxDepth: 2, withCrossShrink: true },
      tie('expression').map((value) => `use(${value});`),
      fc
        .tuple(tie('expression'), tie('statement'), tie('statement'))
        .map(([test, yes, no]) => `if (${test}) {\n${yes}\n} else {\n${no}\n}`),
      fc
        .array(tie('statement'), { minLength: 1, maxLength: 3 })
        .map((body) => `for (const item of a) {\n${body.join('\n')}\n}`),
    ),
  }));
  const script = fc
    .array(statement, { minLength: 1, maxLength: 4 })
    .map((body) => `export function run(a, b, total) {\n${body.join('\n')}\n}\n`);
  const style = fc.record({
    printWidth: fc.constantFrom(20, 60, 120),
    semi: fc.boolean(),
    singleQuote: fc.boolean(),
    useTabs: fc.boolean(),
    trailingComma: fc.constantFrom('none', 'all'),
    arrowParens: fc.constantFrom('avoid', 'always'),
  });

  it('formatting changes no line', () =>
    fc.assert(
      fc.asyncProperty(script, style, async (text, options) => {
        expect(
          summary(text, await format(text, { parser: 'typescript', filepath: 'a.tsx', ...options }), 'a.tsx'),
        ).toEqual({});
      }),
      { seed: 17, numRuns: 60 },
    ));

  it('no edit that alters the compiled output is missed, and undoing it gives the old output', () => {
    const compile = (text) => transformSync(text, { loader: 'tsx', minifyWhitespace: true }).code;
    const WORD = /\w+|&&|\|\||===|[+*<,]|\} else \{|^.*;$/gm;
    fc.assert(
      fc.property(
        script,
        fc.nat(),
        fc.constantFrom('', 'b', '2', '||', '-', '} {'),
        (text, at, replacement) => {
          const spots = [...text.matchAll(WORD)].filter(({ index }) => index > text.indexOf('\n'));
          const { index, 0: word } = spots[at % spots.length];
          const edited = text.slice(0, index) + replacement + text.slice(index + word.length);
          let output;
          try {
            output = compile(edited);
          } catch {
            fc.pre(false);
          }
          fc.pre(output !== compile(text));
          const change = compareFiles({ 'a.tsx': text }, { 'a.tsx': edited });
          expect(change.summaryOf('a.tsx')).not.toEqual({});
          const edits = change.editsOf('a.tsx').flatMap((edit) => edit.edits);
          // An added statement is undone by an empty one in its place.
          const withoutEmptyStatements = (code) => compile(code).replace(/(^|[{};]);+/g, '$1');
          expect(withoutEmptyStatements(undone(edited, { edits }))).toBe(withoutEmptyStatements(text));
        },
      ),
      { seed: 17, numRuns: 200 },
    );
  });
});
