import { readSemgrep } from '../formats/semgrep';
import { defineScanner } from '../scanner';
import { detectSemgrep } from './detect';
import { interpretSemgrep } from './interpret';
import { defaultCommand, planSemgrep } from './plan';
import { explainSemgrep, prepareSemgrep } from './prepare';
import { findRules } from './rules';
import { settings } from './settings';

export const semgrep = defineScanner({
  kind: 'semgrep',
  name: 'Semgrep',
  program: 'semgrep',
  tool: {
    id: 'semgrep',
    purpose: 'Checks the changed lines against your own static rules.',
    categories: ['static-analysis', 'security'],
    install: {
      pipx: 'pipx install semgrep',
      uv: 'uv tool install semgrep',
      brew: 'brew install semgrep',
      pip: 'python3 -m pip install semgrep',
      manual: 'https://semgrep.dev/docs/getting-started/quickstart',
    },
    defaultCommand: defaultCommand(['.semgrep.yml']),
    evidence: 'Each match of a rule, with its file, line and severity.',
    docsUrl: 'https://semgrep.dev/docs/',
    license: 'LGPL-2.1',
    mayUseNetwork: false,
  },
  settings,
  pathSettings: ['config'],
  detect: detectSemgrep,
  fits: (folder, _suites, { config }) => config !== undefined || findRules(folder).length > 0,
  plan: planSemgrep,
  prepare: prepareSemgrep,
  explain: explainSemgrep,
  read: readSemgrep,
  interpret: interpretSemgrep,
});
