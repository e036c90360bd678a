import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';

const LOCKFILE = 'packages/importer/package-lock.json';
/** The scan takes in the other scenarios' projects too, and needs a database for each ecosystem. */
const ECOSYSTEMS = ['npm', 'Go', 'Maven', 'PyPI'];

const advisory = {
  schema_version: '1.6.0',
  id: 'DEMO-1',
  modified: '2026-01-01T00:00:00Z',
  summary: 'An invented advisory on an invented package',
  severity: [{ type: 'CVSS_V3', score: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H' }],
  affected: [
    {
      package: { ecosystem: 'npm', name: 'sample-parser' },
      ranges: [{ type: 'SEMVER', events: [{ introduced: '2.0.0' }, { fixed: '2.0.1' }] }],
    },
  ],
};

const lockfile = (version) => ({
  [LOCKFILE]: { lockfileVersion: 3, packages: { '': {}, 'node_modules/sample-parser': { version } } },
});

function writeDatabase(folder) {
  const file = join(folder, `${advisory.id}.json`);
  for (const ecosystem of ECOSYSTEMS) {
    const place = join(folder, 'osv-scanner', ecosystem);
    mkdirSync(place, { recursive: true });
    writeFileSync(file, JSON.stringify(advisory));
    execaSync('python3', ['-m', 'zipfile', '--create', join(place, 'all.zip'), file]);
  }
  return folder;
}

export default {
  name: 'osv',
  conda: { 'osv-scanner': 'osv-scanner' },
  programs: ['python3'],
  base: { 'packages/importer/project.json': { name: 'importer' }, ...lockfile('1.0.0') },
  weak: lockfile('2.0.0'),
  strong: lockfile('2.0.1'),
  config: { toolAdapters: { osv: true } },
  env: (root) => ({ OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY: writeDatabase(join(root, '..', 'osv-database')) }),
  kinds: ['osv'],
  assertWeak({ findings, toolAdapters }) {
    assert.deepEqual(
      findings
        .filter(({ check }) => check === 'osv')
        .map(({ rule, file, failing }) => ({ rule, file, failing })),
      [{ rule: 'DEMO-1', file: LOCKFILE, failing: true }],
    );
    assert.match(toolAdapters.find(({ kind }) => kind === 'osv').summary, /does not use the network/);
  },
};
