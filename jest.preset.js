const { join } = require('node:path');

/** Tests load the sources as ES modules, because execa and other dependencies ship no CommonJS. */
module.exports = {
  testEnvironment: 'node',
  // Most tests start git and real tools, on machines that may be busy.
  testTimeout: 240_000,
  testMatch: ['**/*.spec.ts'],
  testPathIgnorePatterns: ['/node_modules/', '/fixtures/'],
  modulePathIgnorePatterns: ['/fixtures/', '/e2e/workspaces/', '/e2e/reports/'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '\\.ts$': ['ts-jest', { useESM: true, tsconfig: join(__dirname, 'tsconfig.base.json') }],
  },
  moduleNameMapper: {
    '^@codedecay/([a-z]+)$': join(__dirname, 'packages/$1/src/index.ts'),
  },
  setupFilesAfterEnv: [join(__dirname, 'packages/testing/src/setup.ts')],
};
