import { loadManifest } from './lab/manifest.mjs';
import { resolvePlan } from './lab/plan.mjs';

const { scenarios = ['*'] } = resolvePlan(loadManifest(), process.env.LAB_COMBINATION);

export default {
  displayName: 'e2e',
  preset: '../jest.preset.js',
  roots: ['<rootDir>/scenarios'],
  testMatch: scenarios.map((name) => `**/${name}.spec.ts`),
  globalSetup: '<rootDir>/lab/global-setup.mjs',
  globalTeardown: '<rootDir>/lab/global-teardown.mjs',
};
