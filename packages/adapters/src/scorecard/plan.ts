import { failOnSeverity, shellCommand, text, textList } from '@codedecay/core';
import type { PlanContext, ToolPlan } from '../adapter';
import { planScanner, type ScannerPlan } from '../formats/scanner-run';

export const settings = {
  checks: textList.describe("Scorecard's checks to run, by name. By default, those that read only files."),
  reportPath: text.describe('The JSON report that your command writes. Without it, its output is read.'),
  failOnSeverity,
};

export interface ScorecardPlan extends ScannerPlan {
  /** The sentence that says whether it uses the network. */
  network: string;
}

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

export function planScorecard({ settings: own }: PlanContext<typeof settings>): ToolPlan<ScorecardPlan> {
  const scanner = planScanner(own, defaultCommand(own.checks, own.args));
  return {
    command: scanner.command,
    plan: { ...scanner, network: networkUse(scanner.command) },
    cache: false,
    // The rest of its output holds Go's version, which would be taken for its own.
    versionCommand: "scorecard version | sed -n 's/^GitVersion: *//p'",
  };
}

export function defaultCommand(checks = DEFAULT_CHECKS, args: string[] = []): string {
  const flags = ['--local', '.', '--format', 'json', '--show-details', '--checks', checks.join(',')];
  return shellCommand(['scorecard', ...flags, ...args]);
}

function networkUse(command: string): string {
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
