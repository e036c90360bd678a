import { posix } from 'node:path';
import { ancestorsOf, globMatcher, isUnder, languageOf, stemOf, unique } from '@codedecay/core';
import type { TestPatterns } from '../../workspace/test-patterns';

export const TEST_FOLDERS = ['test', 'tests', '__tests__', 'spec'];
const MARKER = /(\.[\w-]+)?(\.(?:spec|test))(?=\.\w+$)/;

/** Names for one more test file, the best first: like `model` and the other `tests`, and so that a suite runs it. */
export function testFileNames(
  file: string,
  model: string | undefined,
  tests: string[],
  suites: TestPatterns[],
): string[] {
  const { dir, name, ext } = posix.parse(file);
  const language = languageOf(file);
  if (language === 'go') return [posix.join(dir, `${name}_test.go`)];
  if (language === 'jvm') return [posix.join(dir.replace('src/main', 'src/test'), `${name}Test${ext}`)];

  const isApart = model?.split('/').some((part) => TEST_FOLDERS.includes(part));
  const folder = model && isApart ? posix.dirname(model) : dir;
  const [, topic = '', marker = folder === dir ? '.test' : ''] = MARKER.exec(model ?? '') ?? [];
  // `.unit` in the names of all tests is a convention. In one name, it says what that test is about.
  const isConvention =
    unique(tests.map(stemOf)).length > 1 && tests.every((test) => test.includes(topic + marker));
  const ownEnding = language === 'component' ? '.ts' : ext;
  const ending = language === 'python' || ext.endsWith('x') || !model ? ownEnding : posix.extname(model);
  const usual = language === 'python' ? `test_${name}` : `${name}${isConvention ? topic : ''}${marker}`;

  const samples = suites
    .flatMap(({ globs, regexes }) => [...globs, ...regexes.map(asGlob)])
    .filter((glob) => !glob.startsWith('!'))
    .map(sampleOf);
  const names = [
    ...[usual, ...samples.map((sample) => posix.parse(sample).name.replace('*', name))].map(
      (stem) => stem + ending,
    ),
    ...samples.map((sample) => posix.basename(sample).replace('*', name)),
    ...(model || language === 'python' ? [] : [`${name}.spec${ending}`]),
  ].filter((one) => one.includes(name));
  const folders = [
    folder,
    posix.join(folder, posix.basename(dir)),
    dir,
    ...suites.flatMap((suite) => suite.folders),
    ...samples.map((sample) => posix.dirname(sample.replaceAll('**/', ''))),
    ...ancestorsOf(file).flatMap((above) => TEST_FOLDERS.map((one) => posix.join(above, one))),
  ];
  const free = unique(folders.flatMap((place) => names.map((one) => posix.join(place, one)))).filter(
    (path) => path !== file && !path.includes('*') && !tests.includes(path),
  );
  const runners = suites.map(matcherOf);
  const running = free.filter((path) => runners.some((runs) => runs(path)));
  return running.length > 0 ? running : free;
}

function matcherOf({ folders, globs, regexes }: TestPatterns): (path: string) => boolean {
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const isWanted = globMatcher(wanted);
  const isRefused = globMatcher(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  const expressions = regexes.flatMap((source) => {
    try {
      return new RegExp(source);
    } catch {
      // The runner reports its own broken config.
      return [];
    }
  });
  return (path) =>
    (folders.length === 0 || folders.some((folder) => isUnder(folder, path))) &&
    (wanted.length + expressions.length === 0 ||
      isWanted(path) ||
      expressions.some((one) => one.test(`/${path}`))) &&
    !isRefused(path);
}

/** The glob with the first of each of its choices, so that only its stars are left to fill. */
function sampleOf(glob: string): string {
  return glob
    .replaceAll('?(*.)', '*.')
    .replace(/\?\([^)]*\)/g, '')
    .replace(/\{([^,}]*)[^}]*\}|[@+]?\(([^|)]*)[^)]*\)|\[(.)[^\]]*\]/g, '$1$2$3');
}

/** Only a guess at the names that it takes. Each is tried against the expression itself. */
function asGlob(regex: string): string {
  const plain = regex.replace(/\.[*+]/g, '*').replace(/\w\?|[\\^$]|\?:/g, '');
  return plain.includes('*') ? plain : `*${plain}`;
}
