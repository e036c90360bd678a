import { checkError, listSome, unique, type CommandResult, type Failure } from '@codedecay/core';
import { exitFailure } from '../adapter';
import type { ScorecardCheck } from '../formats/scorecard';
import type { Scan } from '../scanner';
import { findingsOf } from './findings';

export function interpretScorecard(checks: ScorecardCheck[], run: CommandResult): Scan {
  const findings = checks.flatMap(findingsOf);
  const scores = checks.flatMap(({ name, score }) => (score === undefined ? [] : `${name} ${score}`));
  // Unlike other scanners, it exits with 0 whatever it finds.
  const failure = brokenChecks(checks) ?? exitFailure(run, 'error') ?? nothingScored(scores);
  if (failure) return { findings, failure };
  const warnings = checks
    .filter(({ score }) => score === undefined)
    .map(({ name, reason }) => `${name} is inconclusive: ${reason}.`);
  return { findings, warnings, summary: `Scores out of 10: ${scores.join(', ')}.` };
}

function brokenChecks(checks: ScorecardCheck[]): Failure | undefined {
  const broken = checks.filter(
    ({ score, reason }) => score === undefined && reason.startsWith('internal error'),
  );
  if (broken.length === 0) return undefined;
  const names = listSome(broken.map(({ name }) => name));
  const reasons = unique(
    broken.map(({ reason }) => reason.replaceAll('internal error: ', '').replace(/\s+/g, ' ')),
  );
  const message = `Scorecard could not finish ${names} (${listSome(reasons)}). Mend that, or choose other checks.`;
  return checkError('internal-error', message);
}

function nothingScored(scores: string[]): Failure | undefined {
  const message = 'No check reached a score. Choose checks that fit this repository.';
  return scores.length === 0 ? checkError('no-evidence', message) : undefined;
}
