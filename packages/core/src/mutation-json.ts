import { groupBy } from './collections';
import { languageOf } from './source/file-kinds';
import type { Mutant } from './model/evidence';

const STATUSES: Record<Mutant['status'], string> = {
  killed: 'Killed',
  timeout: 'Timeout',
  survived: 'Survived',
  'no-coverage': 'NoCoverage',
  invalid: 'CompileError',
  ignored: 'Ignored',
  undecided: 'Pending',
};

/** Mutants as a report that Stryker's viewers and dashboard read. */
export function toMutationJson(mutants: Mutant[], sourceOf: (file: string) => string): string {
  let count = 0;
  const describe = ({ id, line, column = 1, endLine = line, endColumn = column, ...mutant }: Mutant) => ({
    id: id ?? String(count++),
    mutatorName: mutant.mutator,
    replacement: mutant.replacement,
    description: mutant.description,
    status: STATUSES[mutant.status],
    location: { start: { line, column }, end: { line: endLine, column: endColumn } },
  });
  const files = [...groupBy(mutants, ({ file }) => file)].map(([file, own]) => {
    const language = /\.[cm]?tsx?$/.test(file) ? 'typescript' : (languageOf(file) ?? 'text');
    return [file, { language, source: sourceOf(file), mutants: own.map(describe) }];
  });
  return JSON.stringify({
    schemaVersion: '1.0',
    thresholds: { high: 80, low: 60 },
    files: Object.fromEntries(files),
  });
}
