import {
  ancestorsOf,
  checkError,
  CheckFailure,
  listSome,
  plural,
  unique,
  type Failure,
  type Mutant,
} from '@codedecay/core';
import { readReport } from '@codedecay/suites';
import type { CollectContext, FoundReport } from '../adapter';
import { readMutationJson, type MutationReport } from '../formats/mutation-json';

type Context = Pick<CollectContext<unknown>, 'resolve' | 'owns'>;

/** Reads a report, and keeps the mutants of the check's own files. All paths become the workspace's. */
export async function readMutants(
  { absolutePath, path }: Pick<FoundReport, 'absolutePath' | 'path'>,
  context: Context,
): Promise<{ report: MutationReport; mutants: Mutant[] }> {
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
  return { report, mutants };
}

export function failureOf({ pending }: MutationReport): Failure | undefined {
  const message = `The report is unfinished: it has no result for ${plural(pending, 'mutant')}. Run Stryker to its end.`;
  return pending > 0 ? checkError('no-evidence', message) : undefined;
}
