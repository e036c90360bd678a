import {
  ancestorsOf,
  CheckFailure,
  listSome,
  plural,
  unique,
  type Failure,
  type Mutant,
} from '@codedecay/core';
import type { CollectContext, Collected, FoundReport } from '../adapter';
import { readMutationJson, type MutationReport } from '../formats/mutation-json';
import { readReport } from '../formats/report-file';

export type ReportLocation = Pick<FoundReport, 'absolutePath' | 'path'>;
export type Mutated = Collected & { mutants: Mutant[] };

/** Reads a report, and keeps the mutants of the check's own files under their workspace paths. */
export async function readMutants(
  { absolutePath, path }: ReportLocation,
  context: CollectContext<unknown>,
): Promise<{ report: MutationReport; observed: Mutated }> {
  const report = await readReport(absolutePath, readMutationJson);
  const bases = [report.projectRoot ?? [], path ? ancestorsOf(path) : []].flat();
  const names = unique(report.mutants.map(({ file }) => file));
  const files = new Map(names.map((name) => [name, context.resolve(name, bases)]));

  const unknown = names.filter((name) => !files.get(name));
  if (unknown.length > 0) {
    throw new CheckFailure(
      'no-evidence',
      `The report has mutants in ${listSome(unknown)}, which the workspace does not hold. Check that Stryker ran on this checkout's sources.`,
    );
  }
  const mutants = report.mutants
    .map((mutant) => ({ ...mutant, file: files.get(mutant.file) ?? mutant.file }))
    .filter(({ file }) => context.owns(file));
  const reports = [{ kind: 'mutation-json', path }];
  return { report, observed: { mutants, reports, warnings: warningsOf(report), failure: failureOf(report) } };
}

function failureOf({ pending }: MutationReport): Failure | undefined {
  const message = `The report is unfinished: it has no result for ${plural(pending, 'mutant')}. Run Stryker to its end.`;
  return pending > 0 ? { status: 'error', mode: 'no-evidence', message } : undefined;
}

function warningsOf({ isIncremental, clockTimeouts }: MutationReport): string[] {
  return [
    isIncremental &&
      "The report is incremental, and Stryker keeps an old result even after a test's helper has changed. Run it without --incremental.",
    clockTimeouts > 0 &&
      `${plural(clockTimeouts, 'mutant')} ran out of time, which counts as killed. An overloaded machine can cause that too.`,
  ].filter((warning) => warning !== false);
}
