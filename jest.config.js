module.exports = {
  projects: ['<rootDir>/packages/*/jest.config.js', '<rootDir>/e2e/jest.config.mjs'],
  testTimeout: require('./jest.preset.js').testTimeout,
  // Most tests wait for other processes, so there is no need to keep a core free.
  maxWorkers: '100%',
  testSequencer: '<rootDir>/scripts/test-order.cjs',
};
