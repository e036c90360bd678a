import { percent, text } from '@codedecay/core';
import { defineAdapter } from '../adapter';
import { collectStryker } from './collect';
import { detectStryker, fitsStryker } from './detect';
import { mutate } from './mutate';
import { installAs, CORE } from './packages';
import { planStryker } from './plan';

export const stryker = defineAdapter({
  kind: 'stryker',
  name: 'StrykerJS',
  evidenceKind: 'mutation',
  capabilities: ['mutation-testing', 'test-execution'],
  timeoutMs: 1_800_000,
  tool: {
    id: 'stryker',
    purpose: 'Breaks the changed lines on purpose, to see whether a test notices.',
    categories: ['mutation-testing', 'test-quality'],
    install: installAs([CORE]),
    defaultCommand: 'stryker run',
    evidence: 'Each mutant that survives, as a diff, with the tests that ran it.',
    docsUrl: 'https://stryker-mutator.io/docs/',
    license: 'Apache-2.0',
    mayUseNetwork: false,
  },
  settings: {
    reportPath: text.describe(
      'Where the JSON report is written. With a command: reports/mutation/mutation.json.',
    ),
    minScore: percent.describe(
      "The share of each project's mutants in scope that tests must kill. Without it, all.",
    ),
  },
  pathSettings: ['reportPath'],
  starter: { settings: { minScore: 80 } },
  detect: detectStryker,
  fits: fitsStryker,
  plan: planStryker,
  collect: collectStryker,
  mutate: (context, targets) => mutate(context, context.plan, { targets }),
});
