import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { CheckFailure, type CommandResult } from '@codedecay/core';
import type { CommandOptions } from '../adapter';
import type { ScannerContext } from '../scanner';
import type { SemgrepDetails } from './plan';
import { RULE_PLACES } from './rules';

/** The same as the default command's flags, so that they hold for the user's command too. */
const QUIET = { SEMGREP_SEND_METRICS: 'off', SEMGREP_ENABLE_VERSION_CHECK: '0' };
/** With a baseline Semgrep hides findings by a commit that is in no cache key. */
const NO_BASELINE = { SEMGREP_BASELINE_COMMIT: undefined, SEMGREP_BASELINE_REF: undefined };

export function prepareSemgrep(context: ScannerContext<SemgrepDetails>): CommandOptions {
  if (context.plan.isOwn) return { env: QUIET };
  requireRules(context);
  return { env: { ...QUIET, ...NO_BASELINE } };
}

/** Only the user may turn metrics on, so `QUIET` holds even where Semgrep then refuses to start. */
export function explainSemgrep({ stderr }: CommandResult): string | undefined {
  return stderr.includes('Cannot create auto config when metrics are off')
    ? `Semgrep's "auto" rules, which it also takes when given none, need its metrics, and CodeDecay turns those off. Add --metrics=on to the command to send them, or name other rules with --config.`
    : undefined;
}

function requireRules(context: ScannerContext<SemgrepDetails>): void {
  const rules = context.plan.details?.rules ?? [];
  if (rules.length === 0) {
    const message = `There are no Semgrep rules in ${RULE_PLACES.join(', ')}. Write some, or set config.`;
    throw new CheckFailure('missing-config', message, 'skipped');
  }
  context.requireCommands();
  const missing = rules.find((path) => !existsSync(resolve(context.folder.workspaceRoot, path)));
  if (missing) throw new CheckFailure('missing-config', `There are no rules at ${missing}. Mend config.`);
}
