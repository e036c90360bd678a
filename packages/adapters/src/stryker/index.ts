import { text } from '@codedecay/core';
import { defineAdapter } from '../adapter';
import { collectStryker, prepareStryker } from './collect';
import { detectStryker, fitsStryker } from './detect';
import { faultsIn } from './make';
import { planStryker } from './plan';
import { MUTATION_SETTINGS } from '../mutants';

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
    install: [],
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
    ...MUTATION_SETTINGS,
  },
  pathSettings: ['reportPath'],
  starter: { settings: { minScore: 80 } },
  plantsFaults: true,
  detect: detectStryker,
  fits: fitsStryker,
  plan: planStryker,
  prepare: prepareStryker,
  collect: collectStryker,
  faultsIn: (context, targets) =>
    context.plan.mode === 'driven' ? faultsIn(context, context.plan, targets) : Promise.resolve([]),
});
