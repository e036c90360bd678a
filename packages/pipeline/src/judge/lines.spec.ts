import { classesOf, entryOf, failuresOf } from '@codedecay/testing';
import fc from 'fast-check';
import { coverageOf, statements, tryChange } from '../../test/try-change';

const FOUR = statements(4);
const mutant = (line, status, more = {}) => ({ file: 'a/x.js', line, status, mutator: 'Call', ...more });
const measured = (files, thresholds = {}, more = {}) => ({ coverage: coverageOf(files, more), thresholds });
const messagesOf = (report) => report.findings.map(({ message }) => message);

describe("a changed line's class", () => {
  it.each([
    ['1', [], 'executed'],
    ['1', ['killed', 'timeout'], 'proven'],
    ['1', ['killed', 'survived'], 'weak'],
    ['1', ['no-coverage'], 'weak'],
    ['1', ['invalid', 'ignored'], 'executed'],
    ['0', ['killed'], 'proven'],
    ['0', ['survived'], 'uncovered'],
    ['-', [], 'unmeasured'],
    ['-', ['killed'], 'proven'],
    ['-', ['no-coverage'], 'uncovered'],
    ['-', ['no-coverage', 'survived'], 'weak'],
  ])('with coverage %j and the mutants %j is %s', (table, statuses, expected) => {
    const mutants = [
      ...statuses.map((status) => mutant(1, status)),
      mutant(1, 'survived', { file: 'a/y.js' }),
    ];
    const checks = { 'a:coverage': measured({ 'a/x.js': table }), 'a:stryker': { mutants } };
    expect(classesOf(tryChange({ files: { 'a/x.js': 'one();\n' }, checks }))).toEqual({
      'a/x.js': { [expected]: [1] },
    });
  });

  it.each([
    [
      "a signature follows its body's first line that ran",
      'function f() {\n  a();\n  // why\n  b();\n}\n',
      '00-1',
      { executed: [1, 4], uncovered: [2] },
    ],
    ['defining a function is not running it', 'const f = () => {\n  a();\n};\n', '10', { uncovered: [1, 2] }],
    [
      'a signature stands alone where its body is not measured',
      'function f() {\n  a();\n}\n',
      '1-',
      { executed: [1], unmeasured: [2] },
    ],
    [
      'an inner signature does not count as a body',
      'function f() {\n  function g() {\n    a();\n  }\n}\n',
      '11-',
      { executed: [1, 2], unmeasured: [3] },
    ],
    [
      'a function on one line needs a call',
      'const f = () => 1;\ng(() => 1);\nconst h = () => 1;\n',
      { lines: '111', uncalled: [1, 2] },
      { executed: [2, 3], uncovered: [1] },
    ],
    [
      'branches refine lines',
      'a();\nb();\n',
      { lines: '11', refined: '10' },
      { executed: [1], uncovered: [2] },
    ],
  ])('%s', (_, text, coverage, expected) => {
    const report = tryChange({
      files: { 'a/x.js': text },
      checks: { 'a:coverage': measured({ 'a/x.js': coverage }) },
    });
    expect(classesOf(report)).toEqual({ 'a/x.js': expected });
  });

  it("is uncovered in a file that its project's run left out, unless the user excludes that", () => {
    const files = [
      'a/new.js',
      'a/excluded.js',
      'a/both.js',
      'a/other.py',
      'a/x.spec.js',
      'a/x.lua',
      'a/y.lua',
      'a/vite.config.js',
      'b/x.js',
    ];
    const tables = { 'a/both.js': '1', 'a/x.lua': '0', 'a/x.spec.js': '0', 'a/vite.config.js': '0' };
    const report = tryChange({
      files: {
        ...Object.fromEntries(files.map((file) => [file, 'one()\n'])),
        'a/note.js': '// Only a note.\n',
      },
      checks: {
        'a:coverage': measured(tables, {}, { excluded: ['a/excluded.js', 'a/both.js'] }),
        'codedecay:coverage': measured({}, {}, { languages: [] }),
      },
    });
    expect(classesOf(report)).toEqual({
      'a/new.js': { uncovered: [1] },
      'a/both.js': { executed: [1] },
      'a/other.py': { unmeasured: [1] },
      'a/x.lua': { uncovered: [1] },
      'b/x.js': { unmeasured: [1] },
    });
  });

  it('is covered if any check ran it, in whatever order they come', () => {
    const table = fc.string({ unit: fc.constantFrom('0', '1', '-'), minLength: 4, maxLength: 4 });
    const judged = (...tables) => {
      const checks = tables.map((lines, at) => [
        `${at ? 'codedecay' : 'a'}:coverage`,
        measured({ 'a/x.js': lines }),
      ]);
      return classesOf(tryChange({ files: { 'a/x.js': FOUR }, checks: Object.fromEntries(checks) }))[
        'a/x.js'
      ];
    };
    fc.assert(
      fc.property(table, table, (one, other) => {
        expect(judged(one, other)).toEqual(judged(other, one));
        expect(judged(one, other).executed ?? []).toEqual(
          [1, 2, 3, 4].filter((line) => [one[line - 1], other[line - 1]].includes('1')),
        );
      }),
      { seed: 4, numRuns: 30 },
    );
  });
});

describe('coverage', () => {
  it.each([
    [{}, 'passed', 'Tests run 3 of 4 changed lines (75%).'],
    [{ minPercent: 75 }, 'passed', 'Tests run 3 of 4 changed lines (75%).'],
    [{ minPercent: 75.01 }, 'failed', 'Tests run 3 of 4 changed lines (75%); a must have 75.01%.'],
    [
      { failOn: 'uncovered', minPercent: 5 },
      'failed',
      'Tests run 3 of 4 changed lines (75%); a must have all.',
    ],
  ])('under %j has %s', (thresholds, status, summary) => {
    const report = tryChange({
      files: { 'a/x.js': statements(5) },
      checks: { 'a:coverage': measured({ 'a/x.js': '1101' }, thresholds) },
    });
    const severity = status === 'failed' ? 'high' : 'medium';
    expect(entryOf(report, 'coverage')).toMatchObject({
      status,
      summary,
      evidence: [{}, { severity }, { severity }],
    });
    expect(report.findings[0]).toMatchObject({
      severity,
      failing: status === 'failed',
      message: 'No test runs this line.',
      line: 3,
    });
  });

  it('joins gaps across comments, and says which reports show them', () => {
    const reports = [
      { kind: 'lcov', path: 'one.info' },
      { kind: 'istanbul' },
      { kind: 'v8', path: 'other.json' },
    ];
    const tables = { 'a/x.js': { lines: '0-010', reports: [0, 1] }, 'a/y.js': '1', 'a/z.js': '-' };
    const report = tryChange({
      files: { 'a/x.js': 'a();\n// why\nb();\nc();\nd();\n', 'a/y.js': 'e();\n', 'a/z.js': 'f();\n' },
      checks: { 'a:coverage': { ...measured(tables), reports } },
    });
    expect(messagesOf(report).slice(0, 2)).toEqual(['No test runs lines 1-3.', 'No test runs this line.']);
    expect(entryOf(report, 'coverage').evidence.slice(1)).toMatchObject([
      { metadata: { sources: reports, files: 2, measuredLines: 5, coveredLines: 2, uncoveredLines: 3 } },
      {
        summary: 'No test runs 3 lines of a/x.js.',
        line: 1,
        artifactPath: 'one.info',
        metadata: {
          measuredLines: 4,
          lines: [1, 3, 5],
          sourceKinds: ['lcov', 'istanbul'],
          sourcePaths: ['one.info'],
        },
      },
    ]);
  });

  it("counts the tool's own lines of source when everything is in scope", () => {
    const tables = {
      'a/old.js': '0'.repeat(11),
      'a/x.js': '1',
      'a/x.lua': '1',
      'a/x.spec.js': '0',
      'a/vite.config.js': '0',
    };
    const report = tryChange({
      files: { 'a/x.js': 'a();\n', 'a/new.js': 'b();\n' },
      gate: { scope: 'all' },
      checks: { 'a:coverage': measured(tables) },
    });
    const { summary, evidence } = entryOf(report, 'coverage');
    expect([summary, evidence[2].metadata.firstUncoveredLines.length]).toEqual([
      'Tests run 2 of 14 lines (14.28%).',
      10,
    ]);
    expect(report.lcov()).toContain('SF:a/x.js\nDA:1,1\n');
  });

  it('judges no threshold where no source line changed', () => {
    const files = { 'a/x.js': { text: FOUR, changed: [] } };
    const report = tryChange({
      files,
      checks: { 'a:coverage': measured({ 'a/x.js': '0000' }, { minPercent: 100 }) },
    });
    expect(entryOf(report, 'coverage')).toMatchObject({
      status: 'passed',
      summary: 'No measured source line is in scope, so no threshold is judged.',
      evidence: [{}, { severity: 'info' }],
    });
  });

  describe('of the whole workspace', () => {
    const files = { 'a/x.js': FOUR, 'b/x.js': FOUR, 'x.js': FOUR };
    const shared = measured({ 'a/x.js': '1000', 'b/x.js': '1100', 'x.js': '1110' }, { minPercent: 80 });
    const failuresWith = (checks, only?) =>
      failuresOf(tryChange({ files, checks: { 'codedecay:coverage': shared, ...checks }, only }));

    it('applies its threshold to each project that has no check of its own', () =>
      expect(failuresWith({ 'a:coverage': measured({ 'a/x.js': '0000' }) })).toEqual([
        'uncovered b/x.js:3',
        'uncovered x.js:4',
      ]));

    it("fails a project's gate on that project's files alone, and its own gate on all", () => {
      expect(failuresWith({}, ['b'])).toEqual(['uncovered b/x.js:3']);
      expect(failuresWith({}, ['codedecay'])).toHaveLength(3);
    });
  });
});

describe('mutation', () => {
  const judged = (mutants, { changed = undefined, thresholds = {}, check = {}, ...rest } = {}) =>
    tryChange({
      files: { 'a/x.js': { text: FOUR, changed } },
      checks: {
        'a:stryker': { mutants, thresholds, check, reports: [{ path: 'mutation.json' }] },
        ...rest.checks,
      },
      gate: rest.gate,
    });
  const TWO_OF_THREE = [
    mutant(1, 'killed'),
    mutant(1, 'timeout'),
    mutant(2, 'survived'),
    mutant(3, 'invalid'),
  ];

  it.each([
    [undefined, 'failed', 'high', '; a must have all'],
    [67, 'failed', 'high', '; a must have 67%'],
    [66, 'passed', 'medium', ''],
  ])('with minScore %s has %s', (minScore, status, severity, needed) => {
    const metadata = {
      reportPath: 'mutation.json',
      totalMutants: 4,
      killedMutants: 2,
      survivedMutants: 1,
      noCoverageMutants: 0,
      mutationScore: 66.66,
    };
    expect(entryOf(judged(TWO_OF_THREE, { thresholds: { minScore } }), 'stryker')).toMatchObject({
      status,
      summary: `Tests kill 2 of 3 mutants (66.66%)${needed}.`,
      evidence: [
        {},
        { severity, metadata },
        { severity, line: 2, artifactPath: 'mutation.json', metadata: { status: 'Survived' } },
      ],
    });
  });

  it('shows a survivor with its diff and tests, and how many mutants each line had', () => {
    const details = { column: 2, diff: { before: 'a', after: 'b' } };
    const report = judged(
      [mutant(1, 'killed'), mutant(2, 'survived', { ...details, description: 'removed', ranBy: ['adds'] })],
      { changed: [1, 2, 3] },
    );
    expect(report.findings[0]).toMatchObject({
      ...details,
      tests: ['adds'],
      rule: 'surviving-mutant',
      message: 'No test notices this mutant (Call: removed).',
    });
    expect([report.change.files[0].mutants, entryOf(report, 'stryker').failure.mode]).toEqual([
      { 1: 1, 2: 1 },
      'no-evidence',
    ]);
  });

  it('makes one finding of the mutants that no test reaches', () => {
    const mutants = [mutant(2, 'no-coverage'), mutant(2, 'no-coverage'), mutant(3, 'survived')];
    const report = judged(mutants, {
      checks: { 'a:coverage': measured({ 'a/x.js': { lines: '1111', refined: '1101' } }) },
    });
    expect(report.findings[0]).toMatchObject({
      rule: 'unreached-mutant',
      line: 2,
      message: 'No test reaches 3 mutants on lines 2-3.',
    });
    expect(failuresOf(report)).toHaveLength(1);
    expect(entryOf(report, 'stryker').evidence.slice(1, 3)).toMatchObject([
      { metadata: { survivedMutants: 1, noCoverageMutants: 2 } },
      { summary: 'No test reaches this mutant (Call).', metadata: { status: 'NoCoverage' } },
    ]);
    expect(messagesOf(judged(mutants.slice(0, 1)))[0]).toBe('No test reaches 1 mutant on line 2.');
  });

  it('says first that the tests may not load the code, when they kill nothing anywhere', () => {
    const report = judged([mutant(1, 'survived'), mutant(2, 'no-coverage')]);
    expect([failuresOf(report)[0], entryOf(report, 'stryker').summary]).toEqual([
      'nothing-killed',
      expect.stringMatching(/^No mutant at all/),
    ]);
    expect(failuresOf(judged([mutant(1, 'survived')], { thresholds: { minScore: 0 } }))).toEqual([]);
    expect(failuresOf(judged([mutant(1, 'survived'), mutant(4, 'killed')], { changed: [1] }))).toEqual([
      'surviving-mutant a/x.js:1',
    ]);
  });

  it('takes a mutant that spans the change only where we asked for it', () => {
    const spanning = [mutant(1, 'killed', { endLine: 3 }), mutant(4, 'survived')];
    expect(entryOf(judged(spanning, { changed: [2] }), 'stryker')).toMatchObject({
      status: 'skipped',
      summary: 'There is nothing to mutate in this change.',
    });
    const check = { focused: true, focus: { 'a/x.js': [[2, 2]] } };
    expect(entryOf(judged(spanning, { changed: [2], check }), 'stryker')).toMatchObject({
      status: 'passed',
      evidence: [{}, { severity: 'info' }],
    });
    expect(entryOf(judged([], { gate: { scope: 'all' } }), 'stryker').summary).toBe('No mutant was tried.');
  });
});

describe('the replay', () => {
  const replayed = (
    replay,
    today,
    files = { 'a/x.js': { text: 'a();\n// why\nb();\nc();\nd();\n', changed: [5] } },
  ) =>
    tryChange({
      files,
      checks: {
        'a:coverage': today,
        'a:replay': { replay: { covered: {}, killedOnlyBefore: [], rewritten: [], ...replay } },
      },
    });

  it('fails for unchanged lines that only the old tests ran or proved', () => {
    const covered = coverageOf({ 'a/x.js': '1-111', 'a/x.spec.js': '1', 'a/gone.js': '1' }).files;
    const killedOnlyBefore = [1, 4, 5].map((line) => mutant(line, 'survived'));
    const report = replayed(
      { covered, killedOnlyBefore },
      measured({ 'a/x.js': '0-010', 'a/x.spec.js': '0' }),
    );
    expect([failuresOf(report), messagesOf(report).slice(0, 2)]).toEqual([
      ['lost-coverage a/x.js:1', 'lost-assertion a/x.js:4'],
      [
        "The old tests ran lines 1-3, and today's do not.",
        "The old tests noticed this mutant (Call), and today's do not.",
      ],
    ]);
    expect([entryOf(report, 'replay').summary, report.change.lost]).toEqual([
      'Only they prove 3 unchanged lines.',
      [{ file: 'a/x.js', project: 'a', lines: [1, 3, 4] }],
    ]);
  });

  it('loses no line that neither ran, or that today is not measured', () => {
    const report = replayed(
      { covered: coverageOf({ 'a/x.js': '0-11' }).files },
      measured({ 'a/x.js': '0-1-1' }),
    );
    expect([entryOf(report, 'replay').summary, report.change.lost]).toEqual(['No line is lost.', []]);
  });

  it('only warns of a rewritten test and of a file that is newly left out of coverage', () => {
    const rewritten = [{ name: 'adds', file: 'a/x.spec.js', message: 'Expected 1\nat line 3' }];
    const today = measured({ 'a/x.js': '1-111' }, {}, { excluded: ['a/hidden.js', 'a/always.js'] });
    const report = replayed({ rewritten, covered: coverageOf({ 'a/hidden.js': '1' }).files }, today);
    expect([report.summary.status, messagesOf(report), report.change.rewritten]).toEqual([
      'passed',
      [
        "This change leaves the file out of the test runner's coverage.",
        'The old test "adds" fails on today\'s source, so an expectation moved: Expected 1 (changed source: a/x.js)',
      ],
      [{ file: 'a/x.spec.js', test: 'adds', message: 'Expected 1\nat line 3' }],
    ]);
  });

  it("is skipped without today's coverage, left out with nothing to replay, and shown when it broke", () => {
    expect(entryOf(replayed({}, { result: 'missing' }), 'replay').status).toBe('skipped');
    expect(tryChange({ checks: { 'a:replay': { skipped: 'Nothing.', isIdle: true } } }).toolAdapters).toEqual(
      [],
    );
    expect(entryOf(tryChange({ checks: { 'a:replay': { result: 'missing' } } }), 'replay').status).toBe(
      'error',
    );
  });
});
