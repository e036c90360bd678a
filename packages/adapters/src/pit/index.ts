import { percent, text } from '@codedecay/core';
import { defineAdapter } from '../adapter';
import { collectPit } from './collect';
import { detectPit } from './detect';
import { ADD_PLUGIN, PIT_GOAL } from './maven';
import { planPit } from './plan';

export const pit = defineAdapter({
  kind: 'pit',
  name: 'PIT',
  evidenceKind: 'mutation',
  capabilities: ['mutation-testing'],
  timeoutMs: 1_800_000,
  tool: {
    id: 'pit',
    purpose: 'Shows whether the tests of a JVM project notice when a changed line breaks.',
    categories: ['mutation-testing', 'test-quality'],
    install: { manual: ADD_PLUGIN },
    defaultCommand: `mvn test-compile ${PIT_GOAL}`,
    evidence: 'Each mutant on a changed line, and whether a test killed it.',
    docsUrl: 'https://pitest.org/',
    license: 'Apache-2.0',
    // Maven fetches what the build declares and has not yet cached.
    mayUseNetwork: true,
  },
  settings: {
    reportPath: text.describe("PIT's mutations.xml: a file or a glob. Without a command, it is only read."),
    minScore: percent.describe("The share of each project's mutants in scope that tests must kill."),
  },
  pathSettings: ['reportPath'],
  starter: { settings: { minScore: 80 } },
  detect: detectPit,
  plan: planPit,
  collect: collectPit,
});
