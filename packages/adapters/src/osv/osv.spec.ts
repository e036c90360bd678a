import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Folder } from '@codedecay/core';
import { createWorkspace, entryOf, failuresOf } from '@codedecay/testing';
import { osv } from '.';

const recorded = (name) =>
  readFileSync(join(import.meta.dirname, `../formats/fixtures/osv/${name}.json`), 'utf8');
const noDatabase = (ecosystem) =>
  `could not load db for ${ecosystem} ecosystem: unable to fetch OSV database: no offline version of the OSV database is available`;

function workspaceWith(output, exitCode, stderr = '') {
  return createWorkspace({
    'package.json': { name: 'app' },
    'package-lock.json': '{}\n',
    '.gitignore': 'node_modules\n',
    'node_modules/output.json': output,
    'node_modules/.bin/osv-scanner': `#!/bin/sh\ncat node_modules/output.json; echo '${stderr}' >&2; exit ${exitCode}`,
  }).configure({ toolAdapters: { osv: true } });
}

it('reports each vulnerability once, however many advisories describe it', async () => {
  const report = await workspaceWith(recorded('findings'), 1).execute();

  expect(report.findings.map(({ severity, message }) => `${severity} ${message}`).sort()).toEqual([
    'high sample-logger 2.0.0: Invented advisory DEMO-3 (DEMO-3, not rated). Fixed in 3.0.0.',
    'high sample-parser 1.0.0: Invented advisory DEMO-1 (DEMO-1, CVSS 9.8). Fixed in 3.0.0.',
    'medium sample-logger 2.0.0: Invented advisory DEMO-4 (DEMO-4, CVSS 5.3). Fixed in 3.0.0.',
  ]);
  expect(entryOf(report, 'osv', 'codedecay').summary).toBe(
    'It does not use the network. 3 packages in 1 file checked. 3 findings, 2 at or above high severity.',
  );
});

it('fails a change only when it touches the lockfile', async () => {
  const workspace = workspaceWith(recorded('findings'), 1).commit().write({ 'notes.md': 'a\n' });
  expect(entryOf(await workspace.execute({ base: 'main' }), 'osv').status).toBe('passed');

  workspace.write({ 'package-lock.json': '{ }\n' });
  expect(failuresOf(await workspace.execute({ base: 'main' })).sort()).toEqual([
    'DEMO-1 package-lock.json',
    'DEMO-3 package-lock.json',
  ]);
});

it.each([
  ['no database, though its report looks clean', recorded('no-database'), 127, noDatabase('npm'), 'for npm'],
  ['one database missing beside findings', recorded('findings'), 1, noDatabase('PyPI'), 'for PyPI'],
  [
    'a broken lockfile beside findings',
    recorded('findings'),
    1,
    'Error during extraction: a',
    'every lockfile',
  ],
  ['no lockfile', '', 128, 'No package sources found', 'no package to check'],
  ['no package', '{"results":[]}', 0, '', 'no package to check'],
])('is an error with %s', async (_, output, exitCode, stderr, text) => {
  const entry = entryOf(await workspaceWith(output, exitCode, stderr).execute(), 'osv');
  expect(entry).toMatchObject({ status: 'error', summary: expect.stringContaining(text) });
  expect(entry.summary).toContain('It does not use the network.');
});

it.each([
  [{}, 'It does not use the network'],
  [{ offline: false }, 'It uses the network: package names'],
  [{ args: ['--download-offline-databases'] }, 'It uses the network to download'],
  [{ command: 'osv-scanner --offline-vulnerabilities .' }, 'It may use the network'],
])('says whether %j uses the network', async (settings, text) => {
  const workspace = workspaceWith(recorded('findings'), 1).configure({ toolAdapters: { osv: settings } });
  expect(entryOf(await workspace.execute(), 'osv').summary).toContain(text);
});

it('is recommended where there are dependencies, even with a config of its own', () => {
  const detect = (files) => osv.detect(new Folder(createWorkspace(files).root));
  expect(detect({ 'go.mod': '', 'osv-scanner.toml': '' }).state).toBe('recommended');
  expect(detect({ 'README.md': '' })).toBeUndefined();
});
