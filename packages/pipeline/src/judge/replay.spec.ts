import { entryOf, failuresOf } from '@codedecay/testing';
import { coverageOf, statements, tryChange } from '../../test/try-change';

/** Line 4 has changed, and the old tests ran every line. */
const replaying = (today, replay = {}) =>
  tryChange({
    files: { 'a/x.js': { text: statements(4), changed: [4] } },
    checks: {
      'a:coverage': today,
      'a:replay': {
        replay: { covered: { 'a/x.js': { lines: '1111' } }, killedOnlyBefore: [], rewritten: [], ...replay },
      },
    },
  });
const running = (lines, more = {}) => ({ coverage: coverageOf({ 'a/x.js': lines }), ...more });
const findingsOf = (report) => report.findings.filter(({ check }) => check === 'replay');

it('loses the unchanged lines that only the old tests ran, and an assertion only on a line that still runs', () => {
  const killedOnlyBefore = [1, 3, 4].map((line) => ({
    file: 'a/x.js',
    line,
    status: 'survived',
    mutator: 'M',
  }));
  const report = replaying(running('0010'), { killedOnlyBefore });
  expect(findingsOf(report)).toMatchObject([
    {
      rule: 'lost-coverage',
      line: 1,
      endLine: 2,
      failing: true,
      message: expect.stringContaining('lines 1-2'),
    },
    { rule: 'lost-assertion', line: 3, failing: true },
  ]);
  expect(entryOf(report, 'replay').summary).toBe('Only they prove 3 unchanged lines.');
});

it('loses nothing that the old tests did not run either', () => {
  const report = replaying(running('1011'), { covered: { 'a/x.js': { lines: '1011' } } });
  expect([failuresOf(report), entryOf(report, 'replay').summary]).toEqual([[], 'No line is lost.']);
});

it('loses every unchanged line with the last test', () =>
  expect(failuresOf(replaying({ skipped: 'It has no test files.' }))).toEqual(['lost-coverage a/x.js:1']));

it("is skipped where today's tests broke before they left coverage", () => {
  const failure = { status: 'error', mode: 'no-evidence', message: 'No.' };
  expect(entryOf(replaying({ failure }), 'replay').status).toBe('skipped');
});

it('warns of a file that the change hides from coverage', () => {
  const coverage = coverageOf({}, { excluded: ['a/x.js', 'a/never-run.js'] });
  expect(findingsOf(replaying({ coverage }))).toMatchObject([
    { rule: 'silenced', file: 'a/x.js', failing: false },
  ]);
});

it('says that an expectation moved, unless that same test does not hold today either', () => {
  const test = (name, status, file = 'a/x.spec.js') => ({ name, file, status, message: 'No.\nMore.' });
  const tests = [
    test('a', 'flaky'),
    test('b', 'failed'),
    test('c', 'passed'),
    test('c', 'flaky', 'a/y.spec.js'),
  ];
  const rewritten = ['a', 'b', 'c'].map((name) => test(name, 'failed'));
  expect(findingsOf(replaying(running('1111', { tests }), { rewritten }))).toMatchObject([
    {
      rule: 'rewritten-test',
      failing: false,
      message: `The old test "c" fails on today's source, so an expectation moved: No. (changed source: a/x.js)`,
    },
  ]);
});
