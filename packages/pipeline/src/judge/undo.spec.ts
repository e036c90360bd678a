import { entryOf, failuresOf } from '@codedecay/testing';
import { coverageOf, statements, tryChange } from '../../test/try-change';

const edit = (line, status, more = {}) => ({
  file: 'a/x.js',
  line,
  status,
  description: `f${line}`,
  ...more,
});
const undoing = (edits, { thresholds, checks, ...more } = {}) =>
  tryChange({
    files: { 'a/x.js': statements(4), 'b/y.js': statements(1) },
    checks: { 'a:undo': { edits, thresholds }, ...checks },
    ...more,
  });
const findingsOf = (report) => report.findings.filter(({ check }) => check === 'undo');
const runningInB = (lines) => ({
  'b:coverage': {
    check: { credits: ['a'] },
    coverage: coverageOf({ 'b/y.js': '1' }, { credited: { 'a/x.js': { lines } } }),
  },
});

it('names the edits that tests pin, warns of one that is undone, and counts only those two kinds', () => {
  const killedBy = Array.from({ length: 11 }, (_, at) => `test ${at}`);
  const report = undoing([
    edit(1, 'killed', { killedBy }),
    edit(2, 'survived', { endLine: 3, testFiles: ['a/x.spec.js'] }),
    edit(3, 'undecided', { doubt: 'budget' }),
    edit(4, 'invalid'),
  ]);
  expect(report.change.edits).toEqual([
    { file: 'a/x.js', line: 1, endLine: 1, name: 'f1', status: 'pinned', tests: killedBy.slice(0, 10) },
    { file: 'a/x.js', line: 2, endLine: 3, name: 'f2', status: 'undone', tests: [] },
    { file: 'a/x.js', line: 3, endLine: 3, name: 'f3', status: 'undecided', tests: [] },
    { file: 'a/x.js', line: 4, endLine: 4, name: 'f4', status: 'undecided', tests: [] },
  ]);
  expect(findingsOf(report)).toMatchObject([
    { rule: 'undone', line: 2, severity: 'medium', failing: false, tests: ['a/x.spec.js'] },
    { rule: 'undecided', line: 3, failing: false, message: expect.stringContaining('time was over') },
    { rule: 'undecided', line: 4, failing: false, message: expect.stringContaining('no longer loads') },
  ]);
  expect(entryOf(report, 'undo').summary).toBe('Tests notice 1 of 2 edits when it is undone.');
});

it('is skipped where no edit got a result', () =>
  expect(entryOf(undoing([edit(1, 'invalid')]), 'undo').status).toBe('skipped'));

it("judges neither another project's file nor one that coverage leaves out", () => {
  const checks = { 'a:coverage': { coverage: coverageOf({}, { excluded: ['a/x.js'] }) } };
  const edits = [edit(1, 'survived'), edit(1, 'survived', { file: 'b/y.js' })];
  expect(findingsOf(undoing(edits, { checks })).filter(({ file }) => file === 'a/x.js')).toEqual([]);
  const nested = { 'b:undo': { edits: [] } };
  expect(findingsOf(undoing(edits, { checks: nested })).map(({ file }) => file)).toEqual(['a/x.js']);
});

describe('with failOn: undone', () => {
  const thresholds = { failOn: 'undone' };
  const undone = (confirmedIn) => [edit(2, 'survived', { confirmedIn })];
  const absent = { 'b:coverage': { check: { credits: ['a'] }, isSelected: false } };

  it('fails', () => expect(failuresOf(undoing(undone(['a']), { thresholds }))).toEqual(['undone a/x.js:2']));

  it('says what to run where a project that gets credit was not asked', () => {
    expect(findingsOf(undoing(undone(['a']), { thresholds, checks: absent }))).toMatchObject([
      { failing: true, message: expect.stringMatching(/tests of b may, and were not part of this run/) },
    ]);
    const [asked] = findingsOf(undoing(undone(['a', 'b']), { thresholds, checks: absent }));
    expect(asked.message).not.toContain('tests of b');
  });

  it("shows no gap at a project's gate that the end of the run decides", () => {
    const selection = { isJudgedWhole: true, checks: ['a:undo', 'b:coverage'] };
    const report = undoing(undone(['a']), { thresholds, checks: absent, only: ['a'], plan: { selection } });
    expect([report.summary.status, findingsOf(report)]).toEqual(['passed', []]);
  });

  it('leaves that to the merge in a shard', () => {
    const report = undoing(undone(['a']), {
      thresholds,
      checks: absent,
      plan: { shard: { index: 1, count: 2 } },
    });
    expect(findingsOf(report)).toMatchObject([
      { failing: false, severity: 'info', message: expect.stringMatching(/merge of the shards decides/) },
    ]);
  });

  it.each([
    ['stands where those who run its line have tried it', '1111', ['a', 'b'], 'undone'],
    ['stands where the others do not run its line', '1011', ['a'], 'undone'],
    ['is undecided where others run its line and have not tried it', '0100', ['a'], 'undecided'],
  ])('an undone edit %s', (_, lines, confirmedIn, rule) =>
    expect(findingsOf(undoing(undone(confirmedIn), { thresholds, checks: runningInB(lines) }))).toMatchObject(
      [{ rule }],
    ),
  );
});
