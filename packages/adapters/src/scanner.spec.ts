import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FormatError, isOnPath } from '@codedecay/core';
import { createWorkspace, entryOf } from '@codedecay/testing';
import fc from 'fast-check';
import { readOsv } from './formats/osv';
import { readScorecard } from './formats/scorecard';
import { readSemgrep } from './formats/semgrep';

const scanners = [
  { kind: 'semgrep', program: 'semgrep', read: readSemgrep },
  { kind: 'osv', program: 'osv-scanner', read: readOsv },
  { kind: 'scorecard', program: 'scorecard', read: readScorecard },
];
const cleanReports = {
  semgrep: { results: [], errors: [], paths: { scanned: ['index.js'] } },
  osv: { results: [{ source: { path: 'package.json' }, packages: [{ package: { name: 'a' } }] }] },
  scorecard: { checks: [{ name: 'License', score: 10 }] },
};

describe.each(scanners)('$kind', ({ kind, program, read }) => {
  const clean = JSON.stringify(cleanReports[kind]);

  /** Runs the check with a shell script in place of the program. */
  async function runWith(script, settings = {}, { files = {}, allowCommands = true } = {}) {
    const standIn = `#!/bin/sh\ncase "$1" in *version) echo 'GitVersion: 9.9.9'; exit;; esac\n${script}\n`;
    const report = await createWorkspace({
      'package.json': { name: 'app' },
      'index.js': '',
      '.semgrep.yml': 'rules: [{ id: a }]',
      ...(script && { [`node_modules/.bin/${program}`]: standIn }),
      ...files,
    })
      .configure({ toolAdapters: { [kind]: settings }, safety: { allowCommands } })
      .execute();
    return entryOf(report, kind);
  }
  const outcomeOf = ({ status, failure }) => `${status} ${failure?.mode}`;

  it('passes on a clean report, and names its version', async () => {
    expect(await runWith(`echo '${clean}'`)).toMatchObject({ status: 'passed', toolVersion: '9.9.9' });
  });

  it.each([
    ['crashes', 'echo panic >&2; exit 2', 'error nonzero-exit'],
    ['is killed', 'kill -9 $$', 'error internal-error'],
    ['fails beside a clean report', `echo '${clean}'; exit 1`, 'error nonzero-exit'],
    ['prints nothing', 'true', 'error no-evidence'],
    ['prints {}', `echo '{}'`, 'error internal-error'],
    ['is cut off', `echo '${clean.slice(0, -2)}'`, 'error internal-error'],
  ])('is no pass when it %s', async (_, script, outcome) => {
    expect(outcomeOf(await runWith(script))).toBe(outcome);
  });

  it('is no pass when it times out', async () => {
    expect(outcomeOf(await runWith('sleep 30', { timeoutMs: 200 }))).toBe('timed_out timeout');
  });

  (isOnPath(program) ? it.skip : it)('says how to install it (skipped where it is installed)', async () => {
    const entry = await runWith(undefined);
    expect(outcomeOf(entry)).toBe('error missing-tool');
    expect(entry.summary).toMatch(
      new RegExp(`${program} is not installed. (Run:|To install it, see) .*${program}`),
    );
  });

  it('is skipped while commands are off', async () => {
    expect(outcomeOf(await runWith(undefined, {}, { allowCommands: false }))).toBe('skipped command-denied');
  });

  it('reads the report that a command writes, but none from an earlier run', async () => {
    const settings = { command: `${program} run`, reportPath: 'out.json' };
    const files = { 'out.json': clean };
    expect((await runWith(`echo '${clean}' > out.json`, settings, { files })).status).toBe('passed');

    const stale = await runWith('true', settings, { files });
    expect(outcomeOf(stale)).toBe('error no-evidence');
    expect(stale.summary).toContain('earlier run');
  });

  describe('the reader', () => {
    const recorded = readFileSync(
      join(import.meta.dirname, 'formats/fixtures', kind, 'findings.json'),
      'utf8',
    ).trim();
    const folder = createWorkspace();
    const reading = (content) => () => read(folder.write({ report: content }).path('report'), (path) => path);
    const holds = (arbitrary, predicate) => fc.assert(fc.property(arbitrary, predicate), { seed: 1 });

    it('refuses a report that is cut off anywhere', () => {
      holds(fc.nat(recorded.length - 1), (length) => {
        expect(reading(recorded.slice(0, length))).toThrow(FormatError);
      });
    });

    it('refuses garbage', () => {
      const misshapen = fc.jsonValue().map((value) => JSON.stringify({ results: [value], checks: [value] }));
      holds(fc.oneof(fc.uint8Array(), fc.json(), misshapen), (garbage) => {
        expect(reading(garbage)).toThrow(FormatError);
      });
    });
  });
});
