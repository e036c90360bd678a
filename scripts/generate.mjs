// Writes the committed files that are made from others. A test fails when they are out of date.
import { execFileSync } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import { labJsonSchema } from '../e2e/lab/manifest.mjs';

execFileSync('node', ['scripts/build.mjs']);
copyFileSync('dist/THIRD_PARTY_NOTICES.md', 'THIRD_PARTY_NOTICES.md');
writeFileSync('e2e/lab.schema.json', `${JSON.stringify(labJsonSchema(), null, 2)}\n`);
