import { posix } from 'node:path';
import { groupBy, lazy, memoize, owns, stemOf, unique, type Gap, type Remark } from '@codedecay/core';
import type { Facts } from '../facts';
import { TEST_FOLDERS, testFileNames } from './new-test-file';

type Choice = Pick<Gap, 'testFile' | 'isNewTestFile'>;

/** Says where a test for some code belongs: with the tests that run it, or else in a file named like the others. */
export function testFileFinder({
  judged,
  scope,
  merged,
}: Facts): (file: string, remarks: Remark[]) => Choice {
  const byProject = lazy(() =>
    groupBy(
      unique(judged.flatMap(({ evidence }) => evidence.tests?.flatMap(({ file }) => file ?? []) ?? [])),
      scope.projectOf,
    ),
  );
  const faultsByFile = lazy(() =>
    groupBy(
      judged.flatMap(({ evidence }) => [...(evidence.mutants ?? []), ...(evidence.edits ?? [])]),
      ({ file }) => file,
    ),
  );
  const sourcesByStem = lazy(() =>
    groupBy(
      [...merged.keys()].filter((file) => scope.kindOf(file) !== 'test'),
      stemOf,
    ),
  );
  const ofFile = memoize((file: string): Choice => {
    const tests = byProject().get(scope.projectOf(file)) ?? [];
    // New code is tested in its own project, if that has tests.
    const reaching = (faultsByFile().get(file) ?? [])
      .flatMap(({ testFiles = [] }) => testFiles)
      .filter((test) => tests.length === 0 || scope.projectOf(test) === scope.projectOf(file));
    const rivals = sourcesByStem().get(stemOf(file)) ?? [];
    const namesakes = tests.filter(
      (test) =>
        stemOf(test) === stemOf(file) &&
        rivals.every((rival) => closeness(rival, test) <= closeness(file, test)),
    );
    const testFile =
      nearest(file, namesakes) ??
      nearest(file, reaching) ??
      (tests.length === 1 && stemOf(tests[0] ?? '') === 'test' ? tests[0] : undefined);
    if (testFile) return { testFile };
    const suites = judged.flatMap(({ check }) => (owns(check, file) && check.testPatterns) || []);
    const names = testFileNames(file, nearest(file, tests), tests, suites);
    // Where the tests could not run, no evidence names their files.
    const exists = (name: string) => scope.kindOf(name) === 'test' && scope.textOf(name) !== undefined;
    const existing = (tests.length === 0 ? names : names.slice(0, 1)).find(exists);
    return existing ? { testFile: existing } : { testFile: names[0] ?? file, isNewTestFile: true };
  });
  return (file, remarks) => {
    const testFile = nearest(
      file,
      remarks.flatMap(({ fault }) => fault?.testFiles ?? []),
    );
    return testFile ? { testFile } : ofFile(file);
  };
}

/** A namesake, or else the one that shares most of the path. */
function nearest(file: string, tests: string[]): string | undefined {
  return tests.toSorted().sort((a, b) => closeness(file, b) - closeness(file, a))[0];
}

/** Folders count from both ends, since a folder of tests may mirror the source. Of equals, the one with fewer others wins. */
function closeness(file: string, test: string): number {
  const foldersOf = (path: string) =>
    posix
      .dirname(path)
      .split('/')
      .filter((name) => name !== '.' && !TEST_FOLDERS.includes(name));
  const sharedStart = (a: string[], b: string[]) =>
    [...a, undefined].findIndex((name, at) => !name || name !== b[at]);
  const [own, other] = [foldersOf(file), foldersOf(test)];
  const start = sharedStart(own, other);
  const shared = start + sharedStart(own.slice(start).reverse(), other.slice(start).reverse());
  return (stemOf(test) === stemOf(file) ? 100 : 0) + shared - (own.length + other.length - 2 * shared) / 100;
}
