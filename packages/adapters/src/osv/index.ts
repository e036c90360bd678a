import { defineAdapter } from '../adapter';
import { collectOsv } from './collect';
import { detectOsv, INSTALL } from './detect';
import { defaultCommand, planOsv, settings } from './plan';

export const osv = defineAdapter({
  kind: 'osv',
  name: 'OSV-Scanner',
  evidenceKind: 'static-analysis',
  capabilities: ['static-analysis'],
  timeoutMs: 180_000,
  tool: {
    id: 'osv-scanner',
    purpose: 'Finds known vulnerabilities in the dependencies.',
    categories: ['dependency-security', 'security'],
    install: { brew: INSTALL, manual: 'https://google.github.io/osv-scanner/installation/' },
    defaultCommand: defaultCommand(),
    evidence: 'Each vulnerable package, with its lockfile, advisory and fixed versions.',
    docsUrl: 'https://google.github.io/osv-scanner/',
    license: 'Apache-2.0',
    mayUseNetwork: true,
  },
  settings,
  pathSettings: ['reportPath'],
  workspaceOnly: true,
  detect: detectOsv,
  plan: planOsv,
  collect: collectOsv,
});
