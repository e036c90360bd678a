module.exports = {
  displayName: 'e2e',
  preset: '../jest.preset.js',
  roots: ['<rootDir>/scenarios'],
  globalSetup: '<rootDir>/lab/global-setup.mjs',
  globalTeardown: '<rootDir>/lab/global-teardown.mjs',
};
