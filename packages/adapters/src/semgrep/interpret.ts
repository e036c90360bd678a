import {
  checkError,
  fileKindOf,
  firstLine,
  listSome,
  plural,
  unique,
  type CommandResult,
  type Failure,
} from '@codedecay/core';
import type { readSemgrep, SemgrepProblem } from '../formats/semgrep';
import { ownFindings, type Scan, type ScannerContext } from '../scanner';

/** Semgrep only warns of these. But a busy machine causes them, and a cache would pin what they hid. */
const GAVE_UP = /^(Timeout|Out of memory|OutOfMemory)/;

export function interpretSemgrep(
  report: ReturnType<typeof readSemgrep>,
  _run: CommandResult,
  context: ScannerContext,
): Scan {
  const isOwn = (file?: string) => file === undefined || context.owns(file);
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

  const isClean = ownFindings(report.findings, context.owns).length === 0;
  return {
    findings: report.findings,
    warnings,
    failure: brokenScan(problems.filter(isFatal)),
    nothingChecked: isClean ? emptyScan(scanned, problems) : undefined,
    skipped:
      isClean && scanned?.length === 0
        ? 'It has no file for any rule, apart from those that Semgrep ignores.'
        : undefined,
    summary: scanned && `${plural(scanned.length, 'file')} scanned.`,
  };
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
  return checkError('internal-error', `Semgrep could not finish its scan (${listSome(reasons)}). ${remedy}`);
}

/** No findings is good news only from a scan that read something. */
function emptyScan(
  scanned: (string | undefined)[] | undefined,
  problems: SemgrepProblem[],
): string | undefined {
  if (!scanned) return "The report has no paths.scanned. Pass on all of Semgrep's JSON.";
  const unparsed = new Set(
    problems.filter(({ type }) => /syntax error|lexical error/i.test(type)).flatMap(({ file }) => file ?? []),
  );
  return scanned.length > 0 && scanned.every((file) => file && unparsed.has(file))
    ? 'Semgrep could parse none of the files. Mend their syntax, or update Semgrep.'
    : undefined;
}
