// For mutation testing only. Stryker's Jest runner would load every related test file again for each mutant.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

const fromRoot = (path) => join(import.meta.dirname, path);

/** Each mutant gets a new worker, which loads a bundle much faster than hundreds of modules. */
function bundle(name, entry, alias = {}) {
  const file = fromRoot(`node_modules/.cache/mutation/${name}.mjs`);
  // Stryker's workers load this config side by side.
  const outfile = `${file}.${process.pid}`;
  buildSync({
    entryPoints: [entry],
    absWorkingDir: import.meta.dirname,
    outfile,
    alias,
    bundle: true,
    platform: 'node',
    format: 'esm',
    mainFields: ['module', 'main'],
    external: ['execa', ...Object.values(alias)],
    banner: {
      js: "const __filename = import.meta.filename, require = process.getBuiltinModule('module').createRequire(__filename);",
    },
  });
  renameSync(outfile, file);
  return file;
}

const zod = bundle('zod', 'zod');

export default {
  resolve: {
    alias: [
      { find: /^zod$/, replacement: zod },
      { find: '@codedecay/core', replacement: bundle('core', './packages/core/src/index.ts', { zod }) },
      { find: /^@codedecay\/([a-z]+)$/, replacement: fromRoot('packages/$1/src/index.ts') },
    ],
  },
  test: {
    globals: true,
    isolate: false,
    include: ['{,packages/*/}src/{judge,formats}/**/*.spec.ts'],
    setupFiles: [fromRoot('packages/testing/src/setup.ts')],
    testTimeout: 60_000,
  },
};
