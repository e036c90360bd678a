import { runInNewContext } from 'node:vm';
import { applyEdits } from './fault';
import { Source } from './source';
import { withSwitches } from './switches';

/** What a script gives as `result`, or throws. */
function resultOf(code, active?) {
  try {
    return JSON.stringify(
      runInNewContext(`${code}\n;result`, { process: { codedecay: { on: (id) => id === active } } }),
    );
  } catch (error) {
    return error.name;
  }
}

it.each([
  ['an operator that binds less', 'var result = 1 && 0 && 3', '1 && 0', '(1 || 0)'],
  [
    "a method's object",
    'var o = { n: 1, f() { return this.n } }, p = { n: 2, f: o.f }\nvar result = o.f()',
    'o.f()',
    'p.f()',
  ],
  ['a link of an optional chain', 'var a\nvar result = a?.b.c', 'a?.b', 'a.b'],
  ['an optional call', 'var o = { n: 1, f() { return this.n } }\nvar result = o?.f()', 'o?.f', 'o.f'],
  ['a statement after no semicolon', 'var result = []\nvar n = 1\nn > 0 && result.push(n)', 'n > 0', 'false'],
  ['a body', 'function f(n) { let m = n; return m }\nvar result = f(1)', '{ let m = n; return m }', '{}'],
  [
    'an arrow, which keeps its name',
    'var f = (n) => n + 1\nvar result = [f.name, f(1)]',
    '(n) => n + 1',
    '() => undefined',
  ],
  ['a call', 'var result = []\nif (true) result.push(1); else result.push(2);', 'result.push(1);', ';'],
  ['a loop', 'var result = 0\nfor (let i = 0; i < 3; i++) result += i', 'result += i', 'result -= i'],
  [
    'a case',
    'function f(n) { switch (n) { case 1: return 1; default: return 2 } }\nvar result = f(1)',
    'case 1: return 1;',
    'case 1:',
  ],
  ['a deleted member', 'var result = { a: 1 }\ndelete result?.a', 'result?.a', 'result.b'],
])('means the same behind a switch as in plain text: %s', (_, text, from, to) => {
  const start = text.lastIndexOf(from);
  const fault = { file: 'a.js', line: 1, edits: [{ start, end: start + from.length, text: to }] };
  let count = 0;
  const switched = withSwitches('a.js', text, [fault], () => count++);
  expect(switched.switchable.has(fault)).toBe(true);
  expect(resultOf(switched.text)).toBe(resultOf(text));
  expect(resultOf(switched.text, switched.numbers.get(fault))).toBe(resultOf(applyEdits(text, fault.edits)));
});

it("lets no name of the new code hide the old code's", () => {
  const text = 'var rate = 2\nfunction f(n) {\n  const rate = 3\n  return n * rate\n}\nvar result = f(1)';
  const [start, end] = [text.indexOf('function'), text.indexOf('\nvar result')];
  const fault = {
    file: 'a.js',
    line: 2,
    place: { start: start + 14, end },
    edits: [{ start, end, text: 'function f(n) {\n  return n * rate\n}' }],
  };
  let count = 0;
  const switched = withSwitches('a.js', text, [fault], () => count++);
  expect([resultOf(switched.text), resultOf(switched.text, switched.numbers.get(fault))]).toEqual(['3', '2']);
});

it('writes a fault in the encoding of its file', () => {
  const latin1 = new Source(Buffer.from('name = "café" # è\nage = 21\n', 'latin1'));
  expect(latin1.encode(latin1.text.replace('21', '18').replace('name', 'title'))).toEqual(
    Buffer.from('title = "café" # è\nage = 18\n', 'latin1'),
  );
  expect(latin1.encode('other = "th\uFFFD"')).toBeUndefined();
  const marked = new Source(Buffer.from('\uFEFFa = "é"'));
  expect([marked.text, marked.encode('b = "é"').toString()]).toEqual(['a = "é"', '\uFEFFb = "é"']);
});

it('gives no switch to a pattern that does not compile, and keeps the others', () => {
  const text = String.raw`var result = /\v/u.test('a')`;
  const faults = [String.raw`/\V/u`, '/./u'].map((to) => ({
    file: 'a.js',
    line: 1,
    edits: [{ start: 13, end: 18, text: to }],
  }));
  let count = 0;
  const switched = withSwitches('a.js', text, faults, () => count++);
  expect([...switched.switchable]).toEqual([faults[1]]);
  expect(resultOf(switched.text, switched.numbers.get(faults[1]))).toBe('true');
});

it('ends a loop that catches the error of a lone switch, as a framework does that renders again', () => {
  const text = 'function isStale() { return false }';
  const start = text.indexOf('false');
  const fault = { file: 'a.js', line: 1, edits: [{ start, end: start + 5, text: 'true' }] };
  const switched = withSwitches('a.js', text, [fault], (one) => (one ? 1 : 0), { isOn: true });
  let asked = 0;
  const on = (id) => {
    if (id === 1 && ++asked > 1) throw new Error('The loop does not end.');
    return id === 1;
  };
  const calls = 'Array.from({ length: 40 }, () => { try { return isStale() } catch { return false } })';
  const results = runInNewContext(`${switched.text};${calls}`, { process: { codedecay: { on } } });
  expect(results.lastIndexOf(true)).toBe(15);
});
