import { constants, copyFileSync, lstatSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFiles, listSome, unique, type Failure } from '@codedecay/core';
import { exitFailure, type CollectContext, type Collected } from '../adapter';
import { runScanner, withNotice } from '../formats/scanner-run';
import { readScorecard, type ScorecardCheck } from '../formats/scorecard';
import { INSTALL } from './detect';
import { findingsOf } from './findings';
import type { ScorecardPlan } from './plan';

export function collectScorecard(context: CollectContext<ScorecardPlan>): Promise<Collected> {
  return withNotice(context.plan.network, async () => {
    context.requireCommands();
    const scan = await runScanner(context, {
      program: 'scorecard',
      install: INSTALL,
      cwd: context.plan.isOwn ? undefined : copyListedFiles(context),
      read: (path) => readScorecard(path, context.resolve),
    });
    const { report: checks, run, reports } = scan;
    const findings = checks.flatMap(findingsOf).filter(({ file }) => !file || context.owns(file));
    const scores = checks.flatMap(({ name, score }) => (score === undefined ? [] : `${name} ${score}`));

    const failure = brokenChecks(checks) ?? exitFailure(run, 'error') ?? nothingScored(scores);
    if (failure) return { failure, reports, findings: findings.length > 0 ? findings : undefined };
    const warnings = checks
      .filter(({ score }) => score === undefined)
      .map(({ name, reason }) => `${name} is inconclusive: ${reason}.`);
    return { findings, warnings, reports, summary: `Scores out of 10: ${scores.join(', ')}.` };
  });
}

/** Scorecard ignores `.gitignore`: in the checkout itself it would score `node_modules` and every build. */
function copyListedFiles({ folder, scratch }: CollectContext<ScorecardPlan>): string {
  const copy = join(scratch, 'files');
  mkdirSync(copy);
  for (const file of listFiles(folder.path())) {
    if (!lstatSync(folder.path(file), { throwIfNoEntry: false })?.isFile()) continue;
    mkdirSync(dirname(join(copy, file)), { recursive: true });
    copyFileSync(folder.path(file), join(copy, file), constants.COPYFILE_FICLONE);
  }
  return copy;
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
  return { status: 'error', mode: 'internal-error', message };
}

function nothingScored(scores: string[]): Failure | undefined {
  const message = 'No check reached a score. Choose checks that fit this repository.';
  return scores.length === 0 ? { status: 'error', mode: 'no-evidence', message } : undefined;
}
