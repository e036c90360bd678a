// For mutation testing only. Stryker's Jest runner would load every related test file again for each mutant.
import { join } from 'node:path';

export default {
  resolve: {
    alias: [
      { find: /^@codedecay\/([a-z]+)$/, replacement: join(import.meta.dirname, 'packages/$1/src/index.ts') },
    ],
  },
  test: {
    globals: true,
    isolate: false,
    include: ['src/{judge,formats}/*.spec.ts'],
    setupFiles: [join(import.meta.dirname, 'packages/testing/src/setup.ts')],
    testTimeout: 60_000,
  },
};
