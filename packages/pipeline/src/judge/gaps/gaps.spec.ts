import fc from 'fast-check';
import { coverageOf, tryChange } from '../../../test/try-change';

const SOURCE = `export function shipping(total) {
  if (total >= 5000 && isOpen()) {
    return 0;
  }
  return 490;
}
export function refund(order) {
  return order.total;
}
export function cancel(order) {
  order.close();
}
`;

/** A mutant that turns the first `from` in the source into `to`. */
function mutant(from, to, status = 'survived', text = SOURCE) {
  const placeOf = (offset) => {
    const lines = text.slice(0, offset).split('\n');
    return [lines.length, lines.at(-1).length + 1];
  };
  const [[line, column], [endLine, endColumn]] = [0, from.length].map((more) =>
    placeOf(text.indexOf(from) + more),
  );
  const mutator = from.startsWith('{') ? 'BlockStatement' : 'Other';
  return {
    file: 'a/x.js',
    line,
    column,
    endLine,
    endColumn,
    mutator,
    replacement: to,
    status,
    confirmedIn: ['a'],
  };
}

function judged({
  text = SOURCE,
  table = '-11-1--1--1-',
  mutants = [],
  thresholds = {},
  tests = undefined,
  accepted = undefined,
}) {
  return tryChange({
    files: { 'a/x.js': text },
    checks: {
      'a:coverage': {
        coverage: coverageOf({ 'a/x.js': table }),
        tests,
        thresholds: { minPercent: 90, ...thresholds },
      },
      'a:stryker': { mutants, thresholds, check: { focused: true } },
    },
    plan: { accepted },
  });
}
const said = ({ gaps }) => gaps.map(({ line, message }) => `${line} ${message}`);
const CONDITION = [
  mutant('total >= 5000 && isOpen()', 'total >= 5000 || isOpen()'),
  mutant('total >= 5000', 'total > 5000'),
  mutant('isOpen()', 'true'),
];

describe('a gap', () => {
  it('holds all survivors of one condition, and leads with the boundary', () => {
    const report = judged({ mutants: CONDITION });
    expect(said(report)).toEqual(['2 No test fails if `>=` becomes `>`: add a case where `total` is 5000.']);
    expect(report.findings.map(({ gap }) => gap)).toEqual(Array(3).fill(report.gaps[0].id));
    expect(report.gaps[0].faults.slice(1).map(({ message }) => message)).toEqual([
      'No test fails if `isOpen()` is always true.',
      'No test fails if `&&` becomes `||` in `total >= 5000 && isOpen()`.',
    ]);
  });

  it('is put in words by its survivor, also beside an edit that can be undone', () => {
    const text = "export const name = 'shop';\n";
    const emptied = mutant("'shop'", '""', 'survived', text);
    const report = tryChange({
      files: { 'a/x.js': text },
      checks: {
        'a:coverage': { coverage: coverageOf({ 'a/x.js': '1' }) },
        'a:stryker': { mutants: [emptied], check: { focused: true } },
        'a:undo': { edits: [{ ...emptied, mutator: 'undo' }], check: { undoes: true } },
      },
    });
    expect(report.gaps[0].faults).toHaveLength(2);
    expect(said(report)).toEqual(["1 No test fails if `'shop'` is emptied: add a check of that value."]);
  });

  it('is one for each function that is never called, with its mutants, and comes before a survivor', () => {
    const mutants = [
      CONDITION[1],
      mutant('order.total', 'null', 'no-coverage'),
      mutant('order.close()', '', 'no-coverage'),
    ];
    const report = judged({ table: '-11-1--0--0-', mutants });
    expect(report.gaps.map(({ message, faults }) => [message.slice(0, 24), faults.length])).toEqual([
      ['No test calls `refund`.', 1],
      ['No test calls `cancel`.', 1],
      ['No test fails if `>=` be', 1],
    ]);
    expect(report.toolAdapters[0].missed).toEqual([
      'In a, tests run 4 of 8 changed lines (50%), and must run 90%.',
    ]);
  });

  it.each([
    ['order.total', 'order?.total', '`.` becomes `?.` in `order.total`'],
    [
      'total >= 5000 && isOpen()',
      'total >= 5000',
      '`&& isOpen()` is left out: add a case where it makes a difference',
    ],
    ['490', '0', '`490` becomes `0`: add a check of that value'],
    ['order.close()', '() => undefined', '`order.close()` becomes `() => undefined`'],
  ])('says in plain words that %s became %s', (from, to, words) =>
    expect(judged({ mutants: [mutant(from, to)] }).gaps[0].message).toBe(`No test fails if ${words}.`),
  );

  it('is one for a file in which nothing runs', () => {
    expect(said(judged({ table: '-00-0--0--0-', mutants: CONDITION }))).toEqual([
      '1 No test runs anything in this file.',
    ]);
  });

  it('joins a branch that never runs with the condition before it', () => {
    const { gaps } = judged({
      table: '-10-1--1--1-',
      mutants: [mutant('total >= 5000 && isOpen()', 'false')],
    });
    expect(gaps).toMatchObject([
      { line: 3, advice: 'Add a test in which `total >= 5000 && isOpen()` is true, and check its result.' },
    ]);
  });

  it('keeps the survivors of different statements apart, unless their whole block can go', () => {
    const two = [mutant('return 0', 'return 1'), mutant('490', '0')];
    const body = SOURCE.slice(SOURCE.indexOf('{'), SOURCE.indexOf('\nexport function refund'));
    expect([two, [...two, mutant(body, '{}')]].map((mutants) => judged({ mutants }).gaps.length)).toEqual([
      2, 1,
    ]);
  });

  it('is one for the same survivors twice in a function, and for small matters side by side', () => {
    const gapsIn = (lines, edits) => {
      const text = `function start() {\n${lines.join('\n')}\n}\n`;
      const mutants = edits.map(([from, to, line]) => ({
        ...mutant(from, to, 'survived', lines[line - 2]),
        line,
        endLine: line,
      }));
      return judged({ text, table: '-11', mutants }).gaps.length;
    };
    const flags = [2, 3].flatMap((line) => [
      ['true', 'false', line],
      ['6 * 7', '6 / 7', line],
    ]);
    expect(gapsIn(['set(a, true, 6 * 7);', 'set(b, true, 6 * 7);'], flags)).toBe(1);
    expect(
      gapsIn(
        ["say('a');", "say('b');"],
        [
          ["'a'", '""', 2],
          ["'b'", '""', 3],
        ],
      ),
    ).toBe(1);
    expect(
      gapsIn(
        ['if (a) one();', 'if (b) two();'],
        [
          ['a', 'true', 2],
          ['b', 'true', 3],
        ],
      ),
    ).toBe(2);
  });

  it('is one for the old tests of a file whose expectations have moved', () => {
    const rewritten = ['one', 'two', 'three'].map((name) => ({
      name,
      file: 'a/x.test.js',
      status: 'failed',
    }));
    const checks = {
      'a:coverage': { coverage: coverageOf({}) },
      'a:replay': { replay: { covered: {}, killedOnlyBefore: [], rewritten } },
    };
    expect(said(tryChange({ checks }))).toEqual([expect.stringContaining('2 more old tests in this file')]);
  });

  it('is one for a failing test, whichever checks saw it, and cannot be accepted', () => {
    const tests = [{ name: 'ships', file: 'a/x.test.js', status: 'failed' }];
    const { gaps, findings } = tryChange({ checks: { 'a:stryker': { tests }, 'a:coverage': { tests } } });
    expect([findings.length, gaps.length, gaps[0].check, gaps[0].record]).toEqual([
      2,
      1,
      'coverage',
      undefined,
    ]);
  });

  it.each([
    [['a/test/x.spec.js', 'a/test/y.spec.js'], 'a/test/x.spec.js', undefined],
    [['a/test/y.spec.js'], 'a/test/x.spec.js', true],
    [[], 'a/x.test.js', true],
  ])('names its test file among %j', (files, testFile, isNewTestFile) => {
    const tests = files.map((file) => ({ name: file, file, status: 'passed' }));
    const [gap] = judged({ mutants: CONDITION, tests }).gaps;
    expect([gap.testFile, gap.isNewTestFile]).toEqual([testFile, isNewTestFile]);
  });

  it('keeps its id when it moves, and loses it when its code changes', () => {
    const idIn = (text, before = '') =>
      judged({
        text,
        table: `${before}-11-1--1--1-`,
        mutants: [mutant('isOpen()', 'true', 'survived', text)],
      }).gaps[0].id;
    expect(idIn(`start();\n\n${SOURCE.replaceAll('  ', '\t')}`, '1-')).toBe(idIn(SOURCE));
    expect(idIn(SOURCE.replace('5000', '6000'))).not.toBe(idIn(SOURCE));
  });

  it('takes each finding exactly once, and fails when one of them does', () => {
    const pool = [
      ...CONDITION,
      mutant('490', '0'),
      mutant('order.total', 'null', 'no-coverage'),
      mutant('order.close()', '', 'no-coverage'),
    ];
    fc.assert(
      fc.property(
        fc.subarray(pool),
        fc.array(fc.nat(1), { minLength: 5, maxLength: 5 }),
        (mutants, [a, b, c, d, e]) => {
          const { gaps, findings } = judged({ table: `-${a}${b}-${c}--${d}--${e}-`, mutants });
          expect(gaps.map(({ id }) => id).sort()).toEqual(
            [...new Set(findings.map(({ gap }) => gap))].sort(),
          );
          for (const { gap } of findings.filter(({ failing }) => failing))
            expect(gaps.find(({ id }) => id === gap).failing).toBe(true);
        },
      ),
      { seed: 5, numRuns: 60 },
    );
  });
});

describe('slack', () => {
  it.each([
    [1, 'failed'],
    [2, 'passed'],
  ])('of %i leaves two uncovered lines and two survivors %s', (slack, status) => {
    const report = judged({ table: '-11-1--0--1-', mutants: CONDITION.slice(1), thresholds: { slack } });
    expect([report.toolAdapters.map((entry) => entry.status), report.gaps.length]).toEqual([
      [status, status],
      2,
    ]);
  });
});

describe('an accepted gap', () => {
  const entriesFor = ({ gaps }, more = {}) =>
    gaps.map(({ id, file, record }) => ({ id, file, reason: 'Legacy.', ...record, ...more }));
  const rules = ({ findings }) => findings.map(({ rule }) => rule);
  const weak = { table: '-11-1--0--1-', mutants: CONDITION.slice(1) };

  it('leaves the scores, and is listed with its reason', () => {
    const report = judged({ ...weak, accepted: entriesFor(judged(weak)) });
    expect([report.summary.status, report.findings, report.accepted.map(({ reason }) => reason)]).toEqual([
      'passed',
      [],
      ['Legacy.', 'Legacy.'],
    ]);
    expect(report.change.files[0].uncovered).toEqual([7, 8]);
  });

  it('does not excuse a survivor that it did not record', () => {
    const report = judged({ ...weak, mutants: CONDITION, accepted: entriesFor(judged(weak)) });
    expect([report.summary.status, said(report)]).toEqual([
      'failed',
      [expect.stringContaining('`&&` becomes `||`')],
    ]);
  });

  it('counts again once it has expired', () => {
    const until = (date) =>
      judged({
        mutants: [CONDITION[1]],
        accepted: entriesFor(judged({ mutants: [CONDITION[1]] }), { until: date }),
      });
    expect([rules(until('1970-01-01')), rules(until('1969-12-31'))]).toEqual([
      [],
      ['surviving-mutant', 'accepted-expired'],
    ]);
  });

  it('gets a notice when its code has changed, or a test has closed it', () => {
    const accepted = entriesFor(judged({ table: weak.table }));
    const edited = judged({ text: SOURCE.replace('order.total', 'order.net'), table: weak.table, accepted });
    expect([rules(edited), rules(judged({ accepted }))]).toEqual([
      ['uncovered', 'accepted-stale'],
      ['accepted-stale'],
    ]);
  });

  it('is no news to a change elsewhere', () => {
    const files = { 'a/x.js': { text: SOURCE, changed: [5] } };
    const checks = { 'a:coverage': { coverage: coverageOf({ 'a/x.js': weak.table }) } };
    expect(
      tryChange({ files, checks, plan: { accepted: entriesFor(judged({ table: weak.table })) } }).findings,
    ).toEqual([]);
  });
});

it('does not warn of the lines that a run narrowed to mutation leaves unmeasured', () => {
  const checks = {
    'a:coverage': { isSelected: false },
    'a:stryker': { mutants: [mutant('490', '0', 'killed')] },
  };
  expect(
    tryChange({
      files: { 'a/x.js': SOURCE },
      checks,
      plan: { selection: { narrowed: true, kinds: ['stryker'] } },
    }).findings,
  ).toEqual([]);
});
