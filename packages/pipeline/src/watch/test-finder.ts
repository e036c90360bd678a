import {
  fileKindOf,
  isDocs,
  looksLikeUnitTest,
  memoize,
  owns,
  stemOf,
  unique,
  type Check,
  type Evidence,
  type Trace,
} from '@codedecay/core';
import { isolatesFiles, testsThatUse, type Baseline } from '@codedecay/trials';
import { touchedPaths, type Scope } from '../change/scope';

/** Knows from a coverage check's last whole run which of its test files a change concerns, so that the rest need not run. */
export class TestFinder {
  private readonly whole = new Map<string, Evidence>();
  /** Since that run, only an edit to one of these can have made a test load another file. */
  private readonly touched = new Set<string>();
  private readonly runners = memoize<string, Set<string>>(() => new Set());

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
    for (const { file, testFiles = [] } of evidence.mutants ?? [])
      for (const testFile of testFiles) this.runners(file).add(testFile);
  }

  /** The test files that have run a file's mutants, are named after it, or are part of the change and load it. */
  nearestTo(file: string, project: string): string[] {
    const users = Object.values(this.whole.get(`${project}:coverage`)?.traces ?? {}).flatMap(
      (trace) => testsThatUse(trace ?? undefined, [file]) ?? [],
    );
    return users.filter(
      (one) => this.runners(file).has(one) || stemOf(one) === stemOf(file) || this.touched.has(one),
    );
  }

  /** A project's first run that ended with passing tests, as if it had only these test files. */
  baselineOf(project: string, testFiles: string[]): Baseline | undefined {
    const { traces = {}, tests, durationMs = 0 } = this.whole.get(`${project}:coverage`) ?? {};
    if (!Object.values(traces).some((trace) => testFiles.some((file) => trace?.tests[file])))
      return undefined;
    const narrowed = (trace: Trace) => ({
      ...trace,
      tests: Object.fromEntries(Object.entries(trace.tests).filter(([file]) => testFiles.includes(file))),
    });
    const entries = Object.entries(traces).map(([id, trace]) => [id, trace && narrowed(trace)]);
    return { tests, durationMs, traces: Object.fromEntries(entries) };
  }
}
