import { entryOf, failuresOf } from '@codedecay/testing';
import fc from 'fast-check';
import { coverageOf, statements, tryChange } from '../../test/try-change';

const FOUR = statements(4);
const COVERED = { coverage: coverageOf({ 'a/x.js': '1111' }) };
const withCheck = (kind, evidence, more = {}) =>
  tryChange({ files: { 'a/x.js': FOUR }, checks: { [`a:${kind}`]: evidence }, ...more });
const entryFor = (kind, evidence, more = {}) => entryOf(withCheck(kind, evidence, more), kind);
const ran = (more = {}) => ({
  command: 'tool --all',
  status: 'passed',
  exitCode: 0,
  durationMs: 7,
  stdout: '',
  stderr: '',
  ...more,
});

describe('evidence', () => {
  const readAt = (modifiedMs, reports = [0]) => ({
    coverage: coverageOf({ 'a/x.js': { lines: '1111', reports } }),
    reports: [{ path: 'lcov.info', modifiedMs }],
  });

  it.each([
    ['is missing', { result: 'missing' }, 'left no result'],
    ['is damaged', { result: 'damaged' }, 'is damaged'],
    ['has another key', { ...COVERED, key: 'other' }, 'other settings'],
    ['is older than a file that it measures', readAt(99), 'lcov.info is older than a/x.js'],
    [
      'is older than any changed source, and names none',
      { reports: [{ modifiedMs: 99 }] },
      'The report is older',
    ],
    ['names a line past the end', { coverage: coverageOf({ 'a/x.js': '111111' }) }, 'line 6 of a/x.js'],
  ])('is an error when it %s', (_, evidence, message) => {
    const report = withCheck('coverage', evidence);
    expect([report.summary.status, failuresOf(report), entryOf(report, 'coverage').summary]).toEqual([
      'error',
      ['no-evidence'],
      expect.stringContaining(message),
    ]);
    expect(report.change.files[0].executed).toEqual([]);
  });

  it.each([
    ['is as new as the change', readAt(100)],
    ['was made by the check itself', readAt(undefined)],
    ['is older only than files that it does not measure', readAt(99, [1])],
    ['comes from the cache, where times mean nothing', { ...readAt(99), runId: 'earlier' }],
    ['counts the empty last line', { coverage: coverageOf({ 'a/x.js': '11111' }) }],
  ])('counts when it %s', (_, evidence) => expect(entryFor('coverage', evidence).status).toBe('passed'));

  it("keeps a tool's own failure as the reason", () => {
    const failure = { status: 'timed_out', mode: 'timeout', message: 'Too slow.' };
    const report = withCheck('coverage', {
      ...readAt(99),
      failure,
      runs: [ran({ stdout: 'out', stderr: 'err' })],
    });
    expect(report.findings[0]).toMatchObject({
      rule: 'timeout',
      failing: true,
      message: 'coverage: Too slow.',
      detail: 'out\nerr',
    });
    expect(entryOf(report, 'coverage').evidence[0]).toMatchObject({
      severity: 'high',
      summary: 'Too slow.',
      metadata: { status: 'timed_out', stdout: 'out', stderr: 'err' },
    });
  });

  it('never makes a pass of a run in which any check broke or left nothing', () => {
    const broken = (status) => ({ failure: { status, mode: 'timeout', message: 'No.' } });
    const bad = fc.constantFrom(
      { result: 'missing' },
      { result: 'damaged' },
      { key: 'other' },
      ...['failed', 'blocked', 'timed_out', 'error'].map(broken),
    );
    const good = fc.constantFrom({}, COVERED, { skipped: 'Nothing.' });
    fc.assert(
      fc.property(
        fc.array(good, { maxLength: 4 }),
        bad,
        fc.nat(4),
        fc.boolean(),
        (others, one, at, advisory) => {
          const checks = others
            .toSpliced(at, 0, one)
            .map((evidence, id) => [`a:tool${id}`, { ...evidence, thresholds: { advisory } }]);
          expect(['passed', 'skipped']).not.toContain(
            tryChange({ checks: Object.fromEntries(checks) }).summary.status,
          );
        },
      ),
      { seed: 2, numRuns: 40 },
    );
  });
});

describe("a check's entry", () => {
  it('says what ran, for how long, and how to run it again', () => {
    const entry = entryFor('pact', {
      runs: [ran()],
      check: { timeoutMs: 9, ownTimeout: true, toolVersion: '1.2' },
    });
    const source = { kind: 'tool', name: 'pact', id: 'pact' };
    const metadata = { status: 'passed', durationMs: 5, exitCode: 0 };
    const item = {
      id: expect.stringMatching(/^ev-\w{4,7}$/),
      source,
      kind: 'test',
      trusted: true,
      severity: 'info',
      command: 'tool --all',
      summary: 'It passed.',
      metadata,
    };
    expect(entry).toEqual({
      kind: 'pact',
      name: 'pact',
      project: 'a',
      command: 'tool --all',
      status: 'passed',
      durationMs: 5,
      summary: 'It passed.',
      evidence: [item],
      timeoutMs: 9,
      cached: false,
      toolVersion: '1.2',
      rerun: 'again a:pact',
    });
    expect(entryFor('pact', { runs: [ran(), ran()], summary: 'Two runs.' })).toMatchObject({
      command: 'run pact',
      summary: 'Two runs.',
    });
  });

  it('keeps skipped and blocked apart from passed, and shows warnings without failing', () => {
    const failure = (status) => ({ failure: { status, mode: 'unsafe-command', message: 'It pushes.' } });
    expect(entryFor('pact', { skipped: 'No pacts.' })).toMatchObject({
      status: 'skipped',
      failure: { mode: 'no-evidence', message: 'No pacts.' },
    });
    expect(entryFor('pact', failure('blocked'))).toMatchObject({
      status: 'blocked',
      evidence: [{ metadata: { blockedReason: 'It pushes.' } }],
    });
    expect(tryChange({ checks: { 'a:pact': failure('skipped') } })).toMatchObject({
      findings: [],
      toolAdapters: [{ evidence: [{ severity: 'info' }] }],
    });
    expect(tryChange({ checks: { 'a:pact': { warnings: ['Careful.'] } } })).toMatchObject({
      summary: { status: 'passed' },
      findings: [{ rule: 'warning', failing: false, message: 'Careful.' }],
      toolAdapters: [{ evidence: [{ metadata: { status: 'collected' } }, { summary: 'Careful.' }] }],
    });
  });

  it('names each test that failed, wherever it lies and even for an advisory check', () => {
    const tests = [
      {
        name: 'adds',
        status: 'failed',
        file: 'b/x.spec.js',
        line: 3,
        message: 'Expected 1\nat x',
        artifacts: ['trace.zip'],
      },
      { name: 'y.spec.js', status: 'broken' },
      { name: 'retries', status: 'flaky' },
      { name: 'holds', status: 'passed' },
    ];
    const failure = { status: 'failed', mode: 'nonzero-exit', message: '1 test failed.' };
    const report = tryChange({
      checks: { 'a:playwright': { tests, failure, thresholds: { advisory: true } } },
    });
    expect(report.findings.map(({ rule, failing, message }) => [rule, failing, message])).toEqual([
      ['broken-test', true, 'y.spec.js could not run.'],
      ['failed-test', true, 'The test "adds" failed: Expected 1'],
      ['flaky-test', false, 'The test "retries" is flaky: it passed only on a retry.'],
    ]);
    expect(entryOf(report, 'playwright')).toMatchObject({
      summary: 'Tests: 1 failed, 1 could not run, 1 flaky, 1 passed.',
      tests: [{ name: 'adds', line: 3 }, {}, {}, { status: 'passed' }],
      evidence: [
        {},
        { artifactPath: 'trace.zip', metadata: { test: 'adds', detail: 'Expected 1\nat x' } },
        {},
        {},
      ],
    });
    // A flake does not explain a failed run.
    expect(failuresOf(tryChange({ checks: { 'a:playwright': { tests: tests.slice(2), failure } } }))).toEqual(
      ['nonzero-exit'],
    );
  });

  it('gives each command its own status, and an error to one that never ran', () => {
    const commands = ['one', 'two', 'three'].map((id) => ({
      id,
      name: id,
      kind: 'test',
      command: `run ${id}`,
    }));
    const runs = [ran(), ran({ status: 'failed', exitCode: 3, stdout: 'why' })];
    const report = tryChange({
      checks: { 'a:commands': { runs, runId: 'earlier', check: { commands } } },
    });
    expect(report.results.map(({ id, status, cached }) => [id, status, cached])).toEqual([
      ['one', 'passed', true],
      ['two', 'failed', true],
      ['three', 'error', true],
    ]);
    expect(report.findings).toMatchObject([
      {
        rule: 'test-failed',
        failing: true,
        message: 'two (tool --all): It exited with code 3.',
        detail: 'why',
      },
      { rule: 'test-error', message: 'three (run three): It did not run.' },
    ]);
  });

  it("shows an agent's words as untrusted, and makes no pass of them", () => {
    const agent = (run) =>
      tryChange({
        checks: {
          'codedecay:agent-process': { runs: [run], check: { handed: { bundlePath: 'bundle.md' } } },
        },
      });
    expect(agent(ran({ stdout: '\nAdd a test.\nThen more.' }))).toMatchObject({
      summary: { status: 'skipped' },
      findings: [{ rule: 'agent-suggestion', trusted: false, failing: false, message: 'Add a test.' }],
      toolAdapters: [
        {
          evidence: [
            {
              trusted: false,
              severity: 'low',
              summary: 'Add a test.',
              artifactPath: 'bundle.md',
              metadata: { untrusted: true },
            },
          ],
        },
      ],
    });
    expect(
      [ran({ stdout: ' \n' }), ran({ status: 'failed', stdout: 'Oops.' })].flatMap(
        (run) => agent(run).findings,
      ),
    ).toEqual([]);
  });
});

describe("a tool's findings", () => {
  const finding = (rule, more = {}) => ({ rule, severity: 'high', message: rule, file: 'a/x.js', ...more });
  const judged = (findings, thresholds = {}) =>
    tryChange({
      files: { 'a/x.js': { text: FOUR, changed: [3] }, 'a/made/x.js': FOUR },
      gate: { exclude: ['**/made'] },
      checks: { 'a:semgrep': { findings, thresholds } },
    });

  it('count where the change touches them, or where they have no place', () => {
    const report = judged([
      finding('on it', { line: 3, endLine: 1 }),
      finding('around it', { line: 2, endLine: 4 }),
      finding('in the file'),
      finding('nowhere', { file: undefined }),
      finding('unscoped', { line: 1, unscoped: true }),
      finding('above it', { line: 1, endLine: 2 }),
      finding('elsewhere', { file: 'a/y.js' }),
      finding('excluded', { file: 'a/made/x.js', line: 1 }),
    ]);
    expect(failuresOf(report)).toEqual([
      'nowhere',
      'in the file a/x.js',
      'unscoped a/x.js:1',
      'around it a/x.js:2',
      'on it a/x.js:3',
    ]);
    expect(entryOf(report, 'semgrep').summary).toBe(
      '5 findings, 5 at or above high severity; 3 more outside the scope.',
    );
  });

  it.each([
    [{}, 'passed', 'medium', '2 findings.'],
    [{ failOnSeverity: 'medium' }, 'failed', 'high', '2 findings, 1 at or above medium severity.'],
    [{ failOnSeverity: 'low', advisory: true }, 'passed', 'high', '2 findings, 2 at or above low severity.'],
  ])('under %j have %s', (thresholds, status, severity, summary) => {
    const report = judged(
      ['low', 'medium'].map((level) => finding(level, { severity: level })),
      thresholds,
    );
    expect(entryOf(report, 'semgrep')).toMatchObject({
      status,
      summary,
      evidence: [{}, { severity, metadata: { findingCount: 2 } }, {}, {}],
    });
    expect(report.findings[0].rule).toBe('medium');
  });

  it('show up to six source lines, and have fingerprints that tell them apart and survive a move', () => {
    const findingsIn = (text, ...lines) =>
      tryChange({
        files: { 'a/x.js': text },
        checks: {
          'a:semgrep': {
            findings: lines.map((line) => finding('rule', { line, endLine: 99, message: `at ${line}` })),
          },
        },
      }).findings;
    const [first, twin] = findingsIn(statements(9), 1, 1);
    expect([first.excerpt.at(-1), first.fingerprint === twin.fingerprint]).toEqual(['call(6);', false]);
    expect(findingsIn(`\n  ${statements(9)}`, 2)[0].fingerprint).toBe(first.fingerprint);
    expect(findingsIn(statements(9), 2)[0].fingerprint).not.toBe(first.fingerprint);
  });
});

describe('the run as a whole', () => {
  const elsewhere = { ...COVERED, isSelected: false };
  const gateFindings = (report) =>
    report.findings
      .filter(({ check }) => check === 'gate')
      .map(({ rule, failing, message }) => [rule, failing, message]);

  it.each([
    ['a has no coverage check', {}, true],
    [
      'the evidence says nothing about it',
      { 'a:coverage': { coverage: coverageOf({ 'a/x.js': '----' }) } },
      false,
    ],
    ['its check was not part of this run', { 'a:coverage': elsewhere, 'a:stryker': {} }, false],
  ])('lists lines as unmeasured because %s', (why, checks, failing) => {
    const trial = { files: { 'a/x.js': 'a();\n\nb();\n' }, checks, plan: { selection: { narrowed: true } } };
    const message = `Nothing shows whether a test runs lines 1-3: ${why}.`;
    expect(gateFindings(tryChange(trial))).toEqual([['unmeasured', false, message]]);
    const strict = tryChange({ ...trial, gate: { unmeasured: 'fail' } });
    expect([gateFindings(strict), strict.summary.status]).toEqual([
      [['unmeasured', failing, failing ? expect.stringMatching(`^${message} Add tests`) : message]],
      failing ? 'failed' : 'passed',
    ]);
  });

  it("leaves a project's lines to the gate that has their evidence", () => {
    const files = { 'a/x.js': FOUR, 'b/x.js': FOUR };
    const listedBy = (only) =>
      tryChange({ files, checks: { 'a:coverage': elsewhere }, only }).findings.map(({ file }) => file);
    expect([['codedecay'], ['a'], ['b']].map(listedBy)).toEqual([['b/x.js'], [], ['b/x.js']]);
  });

  it.each([
    ['a/x.js', 'a:coverage, b:coverage', ''],
    ['b/café.js', 'b:coverage', ' For names with accents, run "git config core.quotePath false".'],
    ['jest.preset.js', 'b:coverage', ''],
    ['a/notes.md'],
    ['package-lock.json'],
  ])('knows which checks a change to %s must run', (...[file, ids, hint]) => {
    const checks = {
      'a:coverage': elsewhere,
      'b:coverage': { ...elsewhere, check: { inputs: ['jest.preset.js'] } },
      'b:agent-process': elsewhere,
    };
    const report = tryChange({ files: { [file]: '\n' }, checks });
    const message = `The change affects ${ids}, but the task runner left that out.${hint} Run: again ${ids?.split(',')[0]}`;
    expect([gateFindings(report), report.summary.status]).toEqual(
      ids ? [[['check-left-out', true, message]], 'error'] : [[], 'skipped'],
    );
  });

  it('is an error when it could not start, or a file was edited meanwhile', () => {
    expect(tryChange({ plan: { error: 'No base.' } })).toMatchObject({
      summary: { status: 'error' },
      toolAdapters: [
        {
          kind: 'gate',
          summary: 'No base.',
          cached: false,
          failure: { mode: 'no-evidence' },
          evidence: [{ source: { id: 'gate' } }],
        },
      ],
      findings: [{ rule: 'cannot-run', trusted: true, rerun: 'again' }],
    });
    expect(failuresOf(withCheck('coverage', COVERED, { edited: ['a/x.js'] }))).toEqual([
      'edited-during-run a/x.js',
    ]);
  });

  it.each([
    ['blocklist.json', ['check-left-out']],
    ['yarn.lock', []],
  ])('is an error when the task runner leaves out a check that reads %s', (file, failures) => {
    const checks = { 'a:coverage': { ...elsewhere, check: { inputs: [file] } } };
    expect(failuresOf(tryChange({ files: { [file]: '[]\n' }, checks }))).toEqual(failures);
  });

  it('warns of notices and of a changed submodule, each in the gate that owns it', () => {
    const notices = [
      { rule: 'config', file: 'config.yml', message: 'Unknown key.' },
      { rule: 'silenced', file: 'a/x.js', message: 'Hidden.' },
    ];
    const shown = (only?, gate?) =>
      tryChange({ files: { vendor: { status: 'submodule' } }, plan: { notices }, only, gate }).findings.map(
        ({ rule, severity, failing }) => `${rule} ${failing ? 'fails' : severity}`,
      );
    expect(shown()).toEqual(['submodule medium', 'silenced medium', 'config low']);
    expect([shown(['a']), shown(['codedecay'], { unmeasured: 'fail' })]).toEqual([
      ['silenced medium'],
      ['submodule fails', 'config low'],
    ]);
  });

  it('counts each status, the time that the cache saved, and each project', () => {
    const broken = ['failed', 'blocked', 'timed_out', 'error', 'skipped'].map((status) => [
      `a:${status}`,
      { failure: { status, mode: 'timeout' } },
    ]);
    const checks = { ...Object.fromEntries(broken), 'a:one': { runId: 'earlier' }, 'a:two': {} };
    const report = tryChange({ checks, plan: { configFile: 'config.yml' } });
    expect(report).toMatchObject({
      summary: {
        status: 'error',
        total: 7,
        passed: 2,
        failed: 1,
        skipped: 1,
        blocked: 1,
        timedOut: 1,
        errors: 1,
        durationMs: 2000,
        savedMs: 5,
      },
      scope: { kind: 'changed', head: 'head-commit' },
      configSource: '/top/config.yml',
      projects: [
        { name: 'a', status: 'error' },
        { name: 'b', status: 'skipped' },
        { name: 'codedecay', status: 'not_run' },
      ],
    });
    const findings = [
      { rule: 'rule', severity: 'high', file: 'b/x.js' },
      { rule: 'rule', severity: 'low', file: 'a/x.js' },
    ];
    const shared = tryChange({ base: null, checks: { 'codedecay:semgrep': { findings } }, only: undefined });
    expect([shared.change, shared.projects.map(({ status }) => status)]).toEqual([
      undefined,
      ['skipped', 'failed', 'failed'],
    ]);
    expect(tryChange({ only: ['b'] }).projects).toMatchObject([{ name: 'b', status: 'skipped' }]);
  });

  it('describes the change, with three lines around each hunk', () => {
    const hunks = [
      { line: 5, added: 1, removed: ['old();'] },
      { line: 8, added: 2, removed: [] },
    ];
    const { change } = tryChange({
      files: {
        'a/x.js': { text: statements(14), hunks },
        'a/x.spec.js': FOUR,
        'a/gone.js': { status: 'deleted' },
        'a/gone.md': { status: 'deleted' },
      },
    });
    expect(change).toMatchObject({ base: 'base-commit', tests: ['a/x.spec.js'], deleted: ['a/gone.js'] });
    const shown = change.files[0].diff.map(
      ({ kind, line, text }) => ({ context: line, added: `+${text}`, removed: `-${text}` })[kind],
    );
    expect(shown).toEqual([2, 3, 4, '-old();', '+call(5);', 6, 7, '+call(8);', '+call(9);', 10, 11, 12]);
  });
});

it.each([
  [60, 1],
  [80, 2],
  [100, 3],
])('counts the fewest gaps that bring the coverage to %i%%', (minPercent, mustClose) => {
  const coverage = coverageOf({ 'a/x.js': '1000100101' });
  const report = tryChange({
    files: { 'a/x.js': statements(10) },
    checks: { 'a:coverage': { coverage, thresholds: { minPercent } } },
  });
  expect([report.gaps.length, report.mustClose]).toEqual([3, mustClose]);
});
