// Writes the committed files that are made from others. A test fails when they are out of date.
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { readReleased, RELEASED_LIST, surfaceOf } from '../e2e/released/surface.mjs';
import { labJsonSchema } from '../e2e/lab/manifest.mjs';
import { loadSource } from './build/contracts.mjs';
import { WITH_TABLES, withTables } from './docs/tables.mjs';

execFileSync('node', ['scripts/build.mjs']);
copyFileSync('dist/THIRD_PARTY_NOTICES.md', 'THIRD_PARTY_NOTICES.md');
writeFileSync('e2e/lab.schema.json', `${JSON.stringify(labJsonSchema(), null, 2)}\n`);

const registries = await loadSource(
  "export { adapters, ARID_RULES } from '@codedecay/adapters'; export { testRunners } from '@codedecay/suites';",
  resolve('dist'),
);
for (const page of WITH_TABLES) writeFileSync(page, withTables(readFileSync(page, 'utf8'), registries));

// The list only grows: a name that has left the package must fail the test.
const surface = new Set([...readReleased(), ...(await surfaceOf(resolve('dist')))]);
writeFileSync(RELEASED_LIST, `${[...surface].sort().join('\n')}\n`);
