import { failOnSeverity, text } from '@codedecay/core';
import { defineAdapter } from '../adapter';
import { collectCustom } from './collect';

/** Runs each entry of `customAdapters`. The entry's key becomes the check's kind and name. */
export const custom = defineAdapter({
  kind: 'custom',
  name: 'Custom',
  evidenceKind: 'static-analysis',
  capabilities: ['static-analysis'],
  timeoutMs: 180_000,
  settings: {
    reportPath: text.describe('The SARIF or JUnit XML that the command writes: a file, a folder or a glob.'),
    failOnSeverity,
  },
  pathSettings: ['reportPath'],
  plan: ({ settings: { command, reportPath = '' } }) => ({
    command: command ?? `read ${reportPath}`,
    onlyReads: command === undefined,
    plan: { command, reportPath },
    // A report that we only read is no tracked file, so no cache key would notice a new one.
    cache: command !== undefined,
  }),
  collect: collectCustom,
});
