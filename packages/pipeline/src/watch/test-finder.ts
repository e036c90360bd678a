import {
  fileKindOf,
  isDocs,
  looksLikeUnitTest,
  owns,
  unique,
  type Check,
  type Evidence,
  type Trace,
} from '@codedecay/core';
import { isolatesFiles, testsThatUse } from '@codedecay/trials';
import { touchedPaths, type Scope } from '../change/scope';

/** Knows from a coverage check's last whole run which of its test files a change concerns, so that the rest need not run. */
export class TestFinder {
  private readonly whole = new Map<string, Evidence>();
  /** Since that run, only an edit to one of these can have made a test load another file. */
  private readonly touched = new Set<string>();

  testFilesOf(check: Check, scope: Scope): string[] | undefined {
    for (const file of touchedPaths(scope.files)) this.touched.add(file);
    const traces = Object.values(this.whole.get(check.id)?.traces ?? {});
    if (
      scope.kind === 'all' ||
      !traces.every((trace): trace is Trace => isolatesFiles(trace ?? undefined)) ||
      traces.length === 0
    )
      return undefined;
    const touched = [...this.touched];
    const isUnseen = (file: string) => !traces.some(({ files }) => files.includes(file));
    if (
      touched.some(
        (file) =>
          /config|package\.json$/.test(file) &&
          !isDocs(file) &&
          !file.startsWith('.codedecay/') &&
          isUnseen(file) &&
          fileKindOf(file, '.') === 'other',
      )
    )
      return undefined;
    const added = touched.filter(
      (file) =>
        owns(check, file) && isUnseen(file) && (looksLikeUnitTest(file) || scope.kindOf(file) === 'test'),
    );
    const files = unique([...traces.flatMap((trace) => testsThatUse(trace, touched) ?? []), ...added]);
    const present = files.filter((file) => scope.textOf(file) !== undefined).sort();
    return present.length > 0 ? present : undefined;
  }

  note(check: Check, evidence: Evidence): void {
    if (evidence.traces && !evidence.failure && !this.whole.has(check.id)) this.whole.set(check.id, evidence);
  }

  /** The first run that ended with passing tests. */
  baselineOf({ id }: Pick<Check, 'id'>): Evidence | undefined {
    return this.whole.get(id);
  }
}
