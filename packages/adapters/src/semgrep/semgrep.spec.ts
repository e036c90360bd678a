import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Folder } from '@codedecay/core';
import { createWorkspace, entryOf, failuresOf } from '@codedecay/testing';
import { semgrep } from '.';

const RULES = 'rules: [{ id: no-eval }]\n';
const recorded = (name) =>
  JSON.parse(readFileSync(join(import.meta.dirname, `../formats/fixtures/semgrep/${name}.json`), 'utf8'));
const match = (path, line, extra = {}) => ({
  check_id: 'rule',
  path,
  start: { line },
  extra: { message: 'Matched.', severity: 'ERROR', ...extra },
});
const scanOf = (results, errors = []) => ({ results, errors, paths: { scanned: ['src/run.js'] } });

/** One project, whose `semgrep` prints the given report. */
function workspaceWith(output, settings = {}, exitCode = 0) {
  return createWorkspace({
    'package.json': { private: true, workspaces: ['packages/*', 'packages/app/nested'] },
    '.gitignore': 'node_modules\n',
    '.semgrep.yml': RULES,
    'packages/app/package.json': { name: 'app' },
    'packages/app/src/run.js': 'run();\n'.repeat(12),
    'packages/app/src/broken.js': '',
    'packages/app/src/big.js': '',
    'node_modules/output.json': output,
    'node_modules/.bin/semgrep': `#!/bin/sh
echo "metrics=$SEMGREP_SEND_METRICS check=$SEMGREP_ENABLE_VERSION_CHECK" >&2
cat "$(dirname "$0")/../output.json"; exit ${exitCode}`,
  }).configure({ projects: { app: { toolAdapters: { semgrep: settings } } } });
}
const entryFor = async (...args) => entryOf(await workspaceWith(...args).execute(), 'semgrep');

describe('findings', () => {
  it('reports a recorded scan, and warns of the files that it did not cover', async () => {
    const report = await workspaceWith(recorded('findings')).execute();
    const entry = entryOf(report, 'semgrep');

    expect(failuresOf(report)).toEqual([
      'no-eval packages/app/src/run.js:1',
      'no-new-function packages/app/src/run.js:2',
    ]);
    expect(entry.failure.mode).toBe('tool-finding');
    expect(entry.summary).toBe('2 files scanned. 4 findings, 2 at or above high severity.');
    expect(entry.evidence.find(({ line }) => line === 1).metadata).toEqual({
      severity: 'ERROR',
      checkId: 'no-eval',
      endLine: 1,
      metadata: { category: 'security', cwe: 'CWE-95' },
    });
    expect(
      report.findings
        .filter(({ rule }) => rule === 'warning')
        .map(({ message }) => message)
        .sort(),
    ).toEqual([
      expect.stringContaining('did not check all of packages/app/src/broken.js (PartialParsing)'),
      expect.stringContaining('packages/app/src/big.js is too large'),
    ]);
  });

  it.each([
    ['high', 4],
    ['medium', 6],
    ['low', 8],
  ])('knows every severity, with failOnSeverity %s', async (failOnSeverity, failing) => {
    const severities = 'CRITICAL ERROR HIGH NEW WARNING MEDIUM LOW INFO EXPERIMENT INVENTORY'.split(' ');
    const results = severities.map((severity, at) => match('src/run.js', at + 1, { severity }));
    const report = await workspaceWith(scanOf(results), { failOnSeverity }).execute();

    expect(new Set(report.findings.map(({ fingerprint }) => fingerprint)).size).toBe(severities.length);
    expect(failuresOf(report).sort()).toEqual(
      results.slice(0, failing).map(({ start }) => `rule packages/app/src/run.js:${start.line}`),
    );
  });

  it('fails only on changed lines', async () => {
    const workspace = workspaceWith(recorded('findings')).commit();
    workspace.write({ 'packages/app/src/run.js': `run();\nrun();\nchanged();\n${'run();\n'.repeat(9)}` });
    expect(failuresOf(await workspace.execute({ base: 'main' }))).toEqual([
      'no-new-function packages/app/src/run.js:2',
    ]);
  });

  it("leaves out a nested project's files and what nosemgrep hides", async () => {
    const output = scanOf([match('nested/index.js', 1), match('src/run.js', 1, { is_ignored: true })]);
    output.paths.scanned.push('nested/index.js');
    const report = await workspaceWith(output, {}, 1)
      .write({
        'packages/app/nested/package.json': { name: 'nested' },
        'packages/app/nested/index.js': 'a\n',
      })
      .execute();
    expect(entryOf(report, 'semgrep')).toMatchObject({
      status: 'passed',
      summary: '1 file scanned. 0 findings.',
    });
  });

  it('keeps a finding whose file it cannot find', async () => {
    const entry = await entryFor(scanOf([match('/elsewhere/gone.js', 3)]));
    expect(entry.status).toBe('failed');
    expect(entry.evidence.at(-1).summary).toContain('/elsewhere/gone.js:3');
  });

  it("parses all of a command's output before it is masked, with metrics off", async () => {
    const padding = { severity: 'INFO', message: `password="${'x'.repeat(2000)}"` };
    const results = [match('src/run.js', 1), ...Array(100).fill(match('src/run.js', 2, padding))];
    const report = await workspaceWith(
      scanOf(results),
      { command: 'semgrep scan --json --error' },
      1,
    ).execute();

    expect(failuresOf(report)).toEqual(['rule packages/app/src/run.js:1']);
    expect(entryOf(report, 'semgrep').evidence[0].metadata.stderr).toContain('metrics=off check=0');
  });
});

describe('a scan that proves nothing', () => {
  const warning = (type) => ({ level: 'warn', type, path: 'src/run.js', message: `${type} in src/run.js` });

  it('is skipped when no file fits a rule', async () => {
    const entry = await entryFor(recorded('no-files'));
    expect(entry).toMatchObject({
      status: 'skipped',
      summary: expect.stringContaining('no file for any rule'),
    });
  });

  it.each([
    ['a broken rule, whatever the exit code', recorded('bad-rule'), 'Invalid pattern for JavaScript'],
    [
      'an error in the root rules',
      scanOf([], [{ path: '../../.semgrep.yml', message: 'Bad key' }]),
      'Bad key',
    ],
    ['a rule that timed out', scanOf([], [warning('Timeout')]), 'Raise --timeout'],
    ['no file that it could parse', scanOf([], [warning('Syntax error')]), 'parse none'],
    ['no list of scanned files', { results: [] }, 'paths.scanned'],
  ])('is an error with %s', async (_, output, text) => {
    expect(await entryFor(output)).toMatchObject({ status: 'error', summary: expect.stringContaining(text) });
  });

  it('is skipped with no rules, and an error when the named rules are missing', async () => {
    const workspace = workspaceWith(scanOf([])).write({ '.semgrep.yml': null });
    const none = entryOf(await workspace.configure({ toolAdapters: { semgrep: true } }).execute(), 'semgrep');
    expect(none).toMatchObject({
      status: 'skipped',
      project: 'codedecay',
      failure: { mode: 'missing-config' },
    });
    expect(none.command).toContain("'<local-config>'");

    const missing = await entryFor(scanOf([]), { config: 'gone.yml' });
    expect(missing).toMatchObject({ status: 'error', failure: { mode: 'missing-config' } });
  });
});

describe('rules', () => {
  const folderWith = (files) => new Folder(createWorkspace(files).root).at('packages/app');
  const planFor = (files, settings = {}) => semgrep.plan({ folder: folderWith(files), settings });

  it.each([
    { config: 'auto' },
    { config: 'p/default' },
    { config: 'r/all' },
    { config: ['rules', 'https://rules.invalid/a.yml'] },
    { args: ['--config=p/default'] },
  ])('refuses %j', async (settings) => {
    await expect(workspaceWith(scanOf([]), settings).execute()).rejects.toThrow(/semgrep\.(config|args)/);
  });

  it("uses the root's rules and the project's, and passes over an empty file", () => {
    const { command, inputs } = planFor({
      '.semgrep.yml': '# See .semgrep/\n',
      '.semgrep/js/rules.yml': RULES,
      'packages/app/semgrep.yaml': RULES,
    });
    expect(command).toContain('--config ../../.semgrep --config ./semgrep.yaml --json --metrics=off');
    expect(inputs).toEqual(expect.arrayContaining(['.semgrep.yml', '.semgrep/**', '.semgrepignore']));
  });

  it('never lets a local path read as a name in the registry', () => {
    expect(planFor({}, { config: 'packages/app/p/rules' }).command).toContain('--config ./p/rules ');
  });

  it.each([
    'semgrep --config="../../rules/a.yml" --json',
    'semgrep scan -f ../../rules/a.yml --json',
    'uvx semgrep@1.189.0 scan -c../../rules/a.yml --json',
    "sh -c 'semgrep scan -c ../../rules/a.yml --json'",
    './scan.sh -f json --config ../../rules/a.yml',
  ])('caches %s by its rules', (command) => {
    expect(planFor({ 'rules/a.yml': RULES }, { command })).toMatchObject({
      cache: true,
      inputs: expect.arrayContaining(['rules/a.yml']),
    });
  });

  it.each([
    'semgrep --config p/default --json',
    'semgrep scan -f own.yml -c p/ci --json',
    'semgrep scan --config secrets --json',
    'semgrep scan --json',
    'semgrep ci --config own.yml --json',
    'semgrep scan --config "$RULES" --json',
    'semgrep scan --config /etc --json',
    'cd src && semgrep scan --config ../own.yml --json',
  ])('does not cache %s, whose rules no key holds', (command) => {
    const files = { 'packages/app/own.yml': RULES, 'packages/app/secrets/a.yml': RULES };
    expect(planFor(files, { command }).cache).toBe(false);
  });

  it('says how to allow the metrics that "auto" needs', async () => {
    const said = '[00.16][ERROR]: Cannot create auto config when metrics are off.';
    const workspace = workspaceWith('', { command: 'semgrep scan --config auto --json' }).write({
      'node_modules/.bin/semgrep': `#!/bin/sh\necho '${said}' >&2; exit 2`,
    });
    expect(entryOf(await workspace.execute(), 'semgrep')).toMatchObject({
      status: 'error',
      summary: expect.stringContaining('Add --metrics=on to the command'),
    });
  });

  it('fits every project where the root has rules, and is only recommended without any', () => {
    const withRules = folderWith({ '.semgrep.yml': RULES });
    expect(semgrep.fits(withRules, [], {})).toBe(true);
    expect(semgrep.detect(withRules).signals).toEqual([
      { kind: 'tool-config', value: 'semgrep', source: '../../.semgrep.yml' },
    ]);

    const without = folderWith({ 'package.json': {}, '.semgrep.yml': 'rules: []\n' });
    expect(semgrep.fits(without, [], {})).toBe(false);
    expect(semgrep.detect(without).state).toBe('recommended');
  });
});
