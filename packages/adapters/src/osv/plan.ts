import { failOnSeverity, shellCommand, text } from '@codedecay/core';
import * as z from 'zod';
import type { PlanContext, ToolPlan } from '../adapter';
import { planScanner, type ScannerPlan } from '../formats/scanner-run';

export const settings = {
  offline: z.boolean().describe('With false, package names and versions are sent to OSV.dev.'),
  reportPath: text.describe('The JSON report that your command writes. Without it, its output is read.'),
  failOnSeverity,
};

export interface OsvPlan extends ScannerPlan {
  /** The sentence that says whether it uses the network. */
  network: string;
}

export function planOsv({ settings: own }: PlanContext<typeof settings>): ToolPlan<OsvPlan> {
  const scanner = planScanner(own, defaultCommand(own.offline, own.args));
  return {
    command: scanner.command,
    plan: { ...scanner, network: networkUse(scanner) },
    cache: false,
    versionCommand: 'osv-scanner --version',
  };
}

export function defaultCommand(offline = true, args: string[] = []): string {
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
