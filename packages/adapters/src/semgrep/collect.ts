import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { CheckFailure, fileKindOf, firstLine, listSome, plural, unique, type Failure } from '@codedecay/core';
import type { CollectContext, Collected } from '../adapter';
import { runScanner, unexplainedExit } from '../formats/scanner-run';
import { readSemgrep, type SemgrepProblem } from '../formats/semgrep';
import { INSTALL } from './detect';
import type { SemgrepPlan } from './plan';
import { RULE_PLACES } from './rules';

/** The same as the default command's flags, so that they hold for the user's command too. */
const QUIET = { SEMGREP_SEND_METRICS: 'off', SEMGREP_ENABLE_VERSION_CHECK: '0' };
/** With a baseline Semgrep hides findings by a commit that is in no cache key. */
const NO_BASELINE = { SEMGREP_BASELINE_COMMIT: undefined, SEMGREP_BASELINE_REF: undefined };
/** Semgrep only warns of these. But a busy machine causes them, and a cache would pin what they hid. */
const GAVE_UP = /^(Timeout|Out of memory|OutOfMemory)/;

export async function collectSemgrep(context: CollectContext<SemgrepPlan>): Promise<Collected> {
  if (!context.plan.isOwn) requireRules(context);
  const { report, run, reports } = await runScanner(context, {
    program: 'semgrep',
    install: INSTALL,
    env: context.plan.isOwn ? QUIET : { ...QUIET, ...NO_BASELINE },
    read: (path) => readSemgrep(path, context.resolve),
  });

  const isOwn = (file?: string) => file === undefined || context.owns(file);
  const findings = report.findings.filter(({ file }) => isOwn(file));
  // A problem may also name a file of rules, which concerns every project that uses it.
  const foreign = new Set(report.scanned?.filter((file) => !isOwn(file)));
  const problems = report.problems.filter(({ file }) => !foreign.has(file));
  const scanned = report.scanned?.filter(isOwn);
  const oversized = report.oversized.filter(
    (file) => isOwn(file) && fileKindOf(file, context.folder.root) === 'source',
  );
  const warnings = unique([
    ...problems.filter((problem) => problem.level !== 'info' && !isFatal(problem)).map(asWarning),
    ...oversized.map((file) => `${file} is too large for Semgrep. Raise --max-target-bytes in args.`),
  ]);

  const failure =
    brokenScan(problems.filter(isFatal)) ??
    unexplainedExit(run, report.findings.length) ??
    (findings.length === 0 ? emptyScan(scanned, problems) : undefined);
  if (failure) return { failure, warnings, reports, findings: findings.length > 0 ? findings : undefined };
  if (scanned?.length === 0 && findings.length === 0) {
    return {
      warnings,
      reports,
      skipped: 'It has no file for any rule, apart from those that Semgrep ignores.',
    };
  }
  return { findings, warnings, reports, summary: scanned && `${plural(scanned.length, 'file')} scanned.` };
}

function requireRules(context: CollectContext<SemgrepPlan>): void {
  const { rules } = context.plan;
  if (rules.length === 0) {
    const message = `There are no Semgrep rules in ${RULE_PLACES.join(', ')}. Write some, or set config.`;
    throw new CheckFailure('missing-config', message, 'skipped');
  }
  context.requireCommands();
  const missing = rules.find((path) => !existsSync(resolve(context.folder.workspaceRoot, path)));
  if (missing) throw new CheckFailure('missing-config', `There are no rules at ${missing}. Mend config.`);
}

function isFatal({ level, type }: SemgrepProblem): boolean {
  return (level !== 'warn' && level !== 'info') || GAVE_UP.test(type);
}

function asWarning({ type, message, file }: SemgrepProblem): string {
  return file
    ? `Semgrep did not check all of ${file} (${type}), so it may have missed findings there.`
    : `Semgrep warns: ${firstLine(message)}`;
}

function brokenScan(fatal: SemgrepProblem[]): Failure | undefined {
  if (fatal.length === 0) return undefined;
  const reasons = unique(
    fatal.map(({ message }) =>
      message
        .trim()
        .split(/\s*\n\s*/, 2)
        .join(' '),
    ),
  );
  const remedy = fatal.some(({ type }) => GAVE_UP.test(type))
    ? 'Raise --timeout or --max-memory in args, or list the file in .semgrepignore.'
    : 'Mend that, and run it again.';
  return {
    status: 'error',
    mode: 'internal-error',
    message: `Semgrep could not finish its scan (${listSome(reasons)}). ${remedy}`,
  };
}

/** No findings is good news only from a scan that read something. */
function emptyScan(
  scanned: (string | undefined)[] | undefined,
  problems: SemgrepProblem[],
): Failure | undefined {
  const failure = (message: string): Failure => ({ status: 'error', mode: 'no-evidence', message });
  if (!scanned) return failure("The report has no paths.scanned. Pass on all of Semgrep's JSON.");
  const unparsed = new Set(
    problems.filter(({ type }) => /syntax error|lexical error/i.test(type)).flatMap(({ file }) => file ?? []),
  );
  return scanned.length > 0 && scanned.every((file) => file && unparsed.has(file))
    ? failure('Semgrep could parse none of the files. Mend their syntax, or update Semgrep.')
    : undefined;
}
