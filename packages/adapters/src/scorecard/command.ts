import { constants, copyFileSync, lstatSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFiles, shellCommand } from '@codedecay/core';
import type { ScannerContext, ScannerPlan } from '../scanner';

/** `--local` is not offline: Fuzzing, Pinned-Dependencies and Vulnerabilities still call other hosts. */
const DEFAULT_CHECKS = [
  'Binary-Artifacts',
  'Dangerous-Workflow',
  'Dependency-Update-Tool',
  'License',
  'SAST',
  'Security-Policy',
  'Token-Permissions',
];
/** Packaging is no default, since it is inconclusive wherever nothing is published. */
const OFFLINE_CHECKS = [...DEFAULT_CHECKS, 'Packaging'];

export function defaultCommand(checks = DEFAULT_CHECKS, args: string[] = []): string {
  const flags = ['--local', '.', '--format', 'json', '--show-details', '--checks', checks.join(',')];
  return shellCommand(['scorecard', ...flags, ...args]);
}

/** Scorecard ignores `.gitignore`: in the checkout itself it would score `node_modules` and every build. */
export function copyListedFiles({ folder, scratch, requireCommands }: ScannerContext): string {
  requireCommands();
  const copy = join(scratch, 'files');
  mkdirSync(copy);
  for (const file of listFiles(folder.path())) {
    if (!lstatSync(folder.path(file), { throwIfNoEntry: false })?.isFile()) continue;
    mkdirSync(dirname(join(copy, file)), { recursive: true });
    copyFileSync(folder.path(file), join(copy, file), constants.COPYFILE_FICLONE);
  }
  return copy;
}

export function networkUse({ command }: ScannerPlan): string {
  const checks = [...command.matchAll(/--checks[= ]+['"]?([\w,-]+)/g)].flatMap(([, names = '']) =>
    names.split(','),
  );
  if (checks.length === 0 || !command.includes('--local') || command.includes('--probes')) {
    return 'It may use the network: the command does not keep to --local and --checks.';
  }
  const online = checks.filter((name) => !OFFLINE_CHECKS.includes(name));
  return online.length > 0
    ? `It may use the network, for ${online.join(', ')}.`
    : 'It does not use the network.';
}
