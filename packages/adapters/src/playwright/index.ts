import { textList } from '@codedecay/core';
import { defineAdapter } from '../adapter';
import { collectPlaywright } from './collect';
import { detectPlaywright, hasOwnSuite, PACKAGE } from './detect';
import { planPlaywright } from './plan';

export const playwright = defineAdapter({
  kind: 'playwright',
  name: 'Playwright',
  evidenceKind: 'browser-flow',
  capabilities: ['browser-flow', 'test-execution'],
  timeoutMs: 1_200_000,
  tool: {
    id: 'playwright',
    purpose: 'Tests what a user does in a real browser.',
    categories: ['browser', 'end-to-end'],
    install: [PACKAGE],
    defaultCommand: 'playwright test',
    evidence: 'The result of each test, with the traces and screenshots of those that fail.',
    docsUrl: 'https://playwright.dev/docs/intro',
    license: 'Apache-2.0',
    mayUseNetwork: false,
  },
  settings: {
    config: textList.describe('The Playwright configs to run, one after another.'),
  },
  pathSettings: ['config'],
  detect: detectPlaywright,
  // Configs that a top-level entry names are run once, from the root.
  fits: (folder, _suites, { config }) => !config && hasOwnSuite(folder),
  plan: planPlaywright,
  collect: collectPlaywright,
});
