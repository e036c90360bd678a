// Tries the packed packages in each example layout. Usage: run.mjs [name...] [--keep-temp]
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Tally } from '../real-adapters/tally.mjs';
import { installPackages, layoutNames, loadLayout, reasonToSkip, tryLayout } from './try-layout.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'keep-temp': { type: 'boolean' } },
});
const temp = mkdtempSync(join(realpathSync(tmpdir()), 'codedecay-layouts-'));
const packages = await installPackages(temp);
const tally = new Tally();

for (const name of positionals.length > 0 ? positionals : layoutNames) {
  const layout = await loadLayout(name);
  const reason = reasonToSkip(layout);
  if (reason) tally.skip(name, reason);
  else await tally.expect(name, () => tryLayout(layout, packages, join(temp, name)));
}

if (values['keep-temp']) console.log(`\nThe repositories are kept in ${temp}`);
else rmSync(temp, { recursive: true, force: true, maxRetries: 3 });
console.log(`\n${tally}`);
process.exitCode = tally.failed === 0 && tally.passed > 0 ? 0 : 1;
