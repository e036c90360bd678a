import { defineAdapter } from '../adapter';
import { collectSemgrep } from './collect';
import { detectSemgrep, INSTALL } from './detect';
import { defaultCommand, planSemgrep } from './plan';
import { findRules } from './rules';
import { settings } from './settings';

export const semgrep = defineAdapter({
  kind: 'semgrep',
  name: 'Semgrep',
  evidenceKind: 'static-analysis',
  capabilities: ['static-analysis'],
  timeoutMs: 180_000,
  tool: {
    id: 'semgrep',
    purpose: 'Checks the changed lines against your own static rules.',
    categories: ['static-analysis', 'security'],
    install: { pipx: INSTALL, pip: 'python3 -m pip install semgrep', brew: 'brew install semgrep' },
    defaultCommand: defaultCommand(['.semgrep.yml']),
    evidence: 'Each match of a rule, with its file, line and severity.',
    docsUrl: 'https://semgrep.dev/docs/',
    license: 'LGPL-2.1',
    mayUseNetwork: false,
  },
  settings,
  pathSettings: ['config', 'reportPath'],
  detect: detectSemgrep,
  fits: (folder, _suites, { config }) => config !== undefined || findRules(folder).length > 0,
  plan: planSemgrep,
  collect: collectSemgrep,
});
