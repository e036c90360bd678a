import { shellCommand } from '@codedecay/core';
import * as z from 'zod';
import { readOsv } from '../formats/osv';
import { defineScanner, type ScannerPlan } from '../scanner';
import { explainOsv, interpretOsv } from './interpret';

const DEPENDENCY_FILE =
  /^(package(-lock)?\.json|pnpm-lock\.yaml|(yarn|bun|Cargo|Gemfile|composer|poetry|uv|Pipfile)\.lock|go\.mod|pom\.xml|gradle\.lockfile|requirements\.txt)$/;

export const osv = defineScanner({
  kind: 'osv',
  name: 'OSV-Scanner',
  program: 'osv-scanner',
  tool: {
    id: 'osv-scanner',
    purpose: 'Finds known vulnerabilities in the dependencies.',
    categories: ['dependency-security', 'security'],
    install: {
      brew: 'brew install osv-scanner',
      scoop: 'scoop install osv-scanner',
      go: 'go install github.com/google/osv-scanner/v2/cmd/osv-scanner@latest',
      conda: 'conda install -c conda-forge osv-scanner',
      manual: 'https://google.github.io/osv-scanner/installation/',
    },
    defaultCommand: defaultCommand(),
    evidence: 'Each vulnerable package, with its lockfile, advisory and fixed versions.',
    docsUrl: 'https://google.github.io/osv-scanner/',
    license: 'Apache-2.0',
    mayUseNetwork: true,
  },
  settings: { offline: z.boolean().describe('With false, package names and versions are sent to OSV.dev.') },
  workspaceOnly: true,
  // Never `ready`, so that `init` leaves it off: it needs either a database or the network.
  detect(folder) {
    if (folder.find(DEPENDENCY_FILE).length === 0) return undefined;
    const reason =
      'OSV-Scanner would find known vulnerabilities in the dependencies. It reads a local database, and uses the network only with offline: false.';
    return { state: 'recommended', priority: 'medium', reason };
  },
  plan: ({ settings: { offline, args } }) => ({ command: defaultCommand(offline, args), cache: false }),
  networkUse,
  explain: explainOsv,
  read: readOsv,
  interpret: interpretOsv,
});

function defaultCommand(offline = true, args: string[] = []): string {
  // Without --all-packages, a clean report looks the same as that of a scan that read nothing.
  const flags = ['--recursive', '--all-packages', '--format', 'json', ...(offline ? ['--offline'] : [])];
  return shellCommand(['osv-scanner', 'scan', 'source', ...flags, ...args, '.']);
}

function networkUse({ command, isOwn }: ScannerPlan): string {
  if (command.includes('--download-offline-databases'))
    return 'It uses the network to download its database.';
  if (/\s--offline(\s|$)/.test(command) && !command.includes('--offline='))
    return 'It does not use the network.';
  return isOwn
    ? 'It may use the network: the command has no --offline.'
    : 'It uses the network: package names and versions go to OSV.dev and deps.dev.';
}
