import { defineAdapter } from '../adapter';
import { collectPact } from './collect';
import { detectPact, hasOwnContracts, PACKAGE } from './detect';
import { planPact } from './plan';

export const pact = defineAdapter({
  kind: 'pact',
  name: 'Pact',
  evidenceKind: 'contract',
  capabilities: ['contract-testing', 'test-execution'],
  timeoutMs: 180_000,
  tool: {
    id: 'pact',
    purpose: 'Checks that the consumers and the provider of an API keep their contract.',
    categories: ['contract-testing'],
    install: [PACKAGE],
    defaultCommand: 'the test:pact script, or the test runner on the Pact tests',
    evidence: 'The result of each interaction, for consumers and for providers.',
    docsUrl: 'https://docs.pact.io/',
    license: 'MIT',
    mayUseNetwork: false,
  },
  settings: {},
  detect: detectPact,
  fits: hasOwnContracts,
  plan: planPact,
  collect: collectPact,
});
