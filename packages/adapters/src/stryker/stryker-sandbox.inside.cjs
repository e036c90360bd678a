// Stryker gives its copy a random name, and an alias such as `libs/cart/src/index.ts` needs the real one.
const { readdirSync, readFileSync, symlinkSync } = require('node:fs');
const { dirname, join } = require('node:path');

/** @type {import('./wrapper').WrapperRun} */
const { place } = JSON.parse(readFileSync(join(__dirname, 'run.json'), 'utf8'));

const entries = readdirSync(dirname(place), { withFileTypes: true });
const sandbox = entries.find((entry) => entry.isDirectory() && entry.name.startsWith('sandbox-'));
try {
  if (sandbox) symlinkSync(join(dirname(place), sandbox.name), place, 'junction');
} catch (error) {
  if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EEXIST') throw error;
}
