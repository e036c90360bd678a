import { CheckFailure, failOnSeverity, text } from '@codedecay/core';
import { defineAdapter } from '../adapter';

/** Runs each entry of `customAdapters`. The entry's key becomes the check's kind and name. */
export const custom = defineAdapter({
  kind: 'custom',
  name: 'Custom',
  evidenceKind: 'static-analysis',
  capabilities: ['static-analysis'],
  timeoutMs: 180_000,
  settings: {
    reportPath: text.describe('The SARIF or JUnit XML file that the command writes.'),
    failOnSeverity,
  },
  pathSettings: ['reportPath'],
  plan: ({ settings: { command = '' } }) => ({ command, plan: {}, cache: false }),
  collect: () => Promise.reject(new CheckFailure('internal-error', 'Custom adapters are not supported yet.')),
});
