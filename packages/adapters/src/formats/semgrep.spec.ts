import { createWorkspace } from '@codedecay/testing';
import { readSemgrep } from './semgrep';

const workspace = createWorkspace();
const resolve = (path) => (path.startsWith('/') ? undefined : `app/${path}`);
const read = (report) =>
  readSemgrep(workspace.write({ report: { results: [], ...report } }).path('report'), resolve);
const match = (extra, more = {}) => ({
  check_id: 'no-eval',
  path: 'a.js',
  start: { line: 3, col: 5 },
  extra: { severity: 'Warning', ...extra },
  ...more,
});

describe("Semgrep's report", () => {
  it("places a finding, and keeps a bounded part of its rule's metadata", () => {
    const references = Array.from({ length: 12 }, (_, at) => `r${at}`);
    const metadata = { cwe: 'CWE-95: Eval injection', references, license: 'long text' };
    const results = [match({ message: ' No eval.\n', fingerprint: 'f1', metadata }, { end: { line: 4 } })];
    expect(read({ results }).findings).toEqual([
      {
        rule: 'no-eval',
        severity: 'medium',
        message: 'No eval.',
        file: 'app/a.js',
        line: 3,
        endLine: 4,
        column: 5,
        metadata: {
          severity: 'Warning',
          checkId: 'no-eval',
          endLine: 4,
          fingerprint: 'f1',
          metadata: { cwe: metadata.cwe, references: references.slice(0, 10) },
        },
      },
    ]);
  });

  it('keeps a finding of an unknown severity in an unknown file, and drops an ignored one', () => {
    const results = [
      match({ is_ignored: true }),
      match({ severity: 'NEW', fingerprint: 'requires login' }, { path: '/gone.js' }),
    ];
    expect(read({ results }).findings).toEqual([
      {
        rule: 'no-eval',
        severity: 'high',
        message: 'no-eval (at /gone.js:3, which is not in the workspace)',
        metadata: { severity: 'NEW', checkId: 'no-eval' },
      },
    ]);
  });

  it('says what was scanned, what was too large and what went wrong', () => {
    const errors = [
      {
        level: 'warn',
        type: ['PartialParsing', [{}]],
        message: 'Syntax error',
        long_msg: 'More',
        path: 'a.js',
      },
      { type: 'InvalidRuleSchemaError', long_msg: 'No pattern' },
      { type: 7 },
    ];
    const skipped = [
      { path: 'big.js', reason: 'exceeded_size_limit' },
      { path: '/big.js', reason: 'exceeded_size_limit' },
      { path: 'a.md', reason: 'wrong_language' },
    ];
    expect(read({ errors, paths: { scanned: ['a.js', '/gone.js'], skipped } })).toEqual({
      findings: [],
      scanned: ['app/a.js', undefined],
      oversized: ['app/big.js'],
      problems: [
        { level: 'warn', type: 'PartialParsing', message: 'Syntax error', file: 'app/a.js' },
        { level: 'error', type: 'InvalidRuleSchemaError', message: 'No pattern' },
        { level: 'error', type: 'Error', message: 'Error' },
      ],
    });
    expect(read({})).toEqual({ findings: [], problems: [], oversized: [] });
  });
});
