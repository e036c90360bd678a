import { defineAdapter } from '../adapter';
import { collectScorecard } from './collect';
import { detectScorecard, INSTALL } from './detect';
import { defaultCommand, planScorecard, settings } from './plan';

export const scorecard = defineAdapter({
  kind: 'scorecard',
  name: 'OpenSSF Scorecard',
  evidenceKind: 'static-analysis',
  capabilities: ['static-analysis'],
  timeoutMs: 180_000,
  tool: {
    id: 'openssf-scorecard',
    purpose: "Checks the repository's workflows and supply-chain practices.",
    categories: ['supply-chain', 'security'],
    install: { brew: INSTALL, manual: 'https://github.com/ossf/scorecard#installation' },
    defaultCommand: defaultCommand(),
    evidence: "Each check's score, and its warnings with file and line.",
    docsUrl: 'https://scorecard.dev/',
    license: 'Apache-2.0',
    mayUseNetwork: true,
  },
  settings,
  pathSettings: ['reportPath'],
  workspaceOnly: true,
  detect: detectScorecard,
  plan: planScorecard,
  collect: collectScorecard,
});
