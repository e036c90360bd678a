import { posix } from 'node:path';
import { groupBy, languageOf, lazy, memoize, stemOf, unique, type Gap, type Remark } from '@codedecay/core';
import type { Facts } from '../facts';

type Choice = Pick<Gap, 'testFile' | 'isNewTestFile'>;

/** Says where a test for some code belongs: with the tests that run it, or else in a file named like the others. */
export function testFileFinder({ judged, scope }: Facts): (file: string, remarks: Remark[]) => Choice {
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
  const ofFile = memoize((file: string): Choice => {
    const tests = byProject().get(scope.projectOf(file)) ?? [];
    const reaching =
      faultsByFile()
        .get(file)
        ?.flatMap(({ testFiles = [] }) => testFiles) ?? [];
    const namesakes = tests.filter((test) => stemOf(test) === stemOf(file));
    const testFile =
      nearest(file, namesakes) ??
      nearest(file, reaching) ??
      (tests.length === 1 && stemOf(tests[0] ?? '') === 'test' ? tests[0] : undefined);
    return testFile
      ? { testFile }
      : { testFile: newTestFile(file, nearest(file, tests)), isNewTestFile: true };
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
  const folders = file.split('/');
  const closeness = (test: string) =>
    (stemOf(test) === stemOf(file) ? 100 : 0) + test.split('/').findIndex((part, at) => part !== folders[at]);
  return tests.toSorted().sort((a, b) => closeness(b) - closeness(a))[0];
}

function newTestFile(file: string, model?: string): string {
  const { dir, name, ext } = posix.parse(file);
  const language = languageOf(file);
  if (language === 'go') return posix.join(dir, `${name}_test.go`);
  if (language === 'jvm') return posix.join(dir.replace('src/main', 'src/test'), `${name}Test${ext}`);
  const folder = model && /(^|\/)(tests?|__tests__|spec)\//.test(model) ? posix.dirname(model) : dir;
  if (language === 'python') return posix.join(folder, `test_${name}.py`);
  const [, marker = '', ending = language === 'component' ? '.ts' : ext] =
    /(\.(?:[\w-]+\.)?(?:spec|test))?(\.\w+)$/.exec(model ?? '') ?? [];
  return posix.join(
    folder,
    `${name}${marker || (folder === dir ? '.test' : '')}${ext.endsWith('x') ? ext : ending}`,
  );
}
