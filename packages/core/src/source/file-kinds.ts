import { posix } from 'node:path';
import { globMatcher } from '../files/paths';

const EXTENSIONS: Record<string, string> = {
  javascript: 'js jsx mjs cjs ts tsx mts cts',
  component: 'vue svelte astro',
  jvm: 'java kt scala groovy',
  python: 'py',
  go: 'go',
  rust: 'rs',
  ruby: 'rb',
  php: 'php',
  dotnet: 'cs fs',
  c: 'c cc cpp cxx h hpp m mm',
  swift: 'swift',
  dart: 'dart',
};
const LANGUAGES = new Map(
  Object.entries(EXTENSIONS).flatMap(([language, list]) =>
    list.split(' ').map((name) => [`.${name}`, language]),
  ),
);

export function languageOf(file: string): string | undefined {
  return LANGUAGES.get(posix.extname(file));
}

// A name such as `ab-test.ts` may be the product's own code, and in doubt a file is source.
const TEST_FILE =
  /\.(spec|test|e2e|cy|\w+-spec)(-d)?\.[cm]?[jt]sx?$|_test\.(go|py)$|_spec\.rb$|\.snap$|(^|\/)(test_[^/]*\.py|conftest\.py|test\.[cm]?[jt]s)$/;
const TEST_SETUP =
  /(^|\/)(test[.-]?(setup|utils?|helpers?)|setup-?tests?|(jest|vitest)[.-]setup)\.[cm]?[jt]sx?$/i;
const TEST_FOLDER = /(^|\/)(tests?|e2e|testdata|test-(utils|helpers)|__(tests|mocks|fixtures|snapshots)__)\//;

/** Tools' configs lie at a project's top. Deeper down, `app.config.ts` is the application's own code. */
const CONFIG_FILE = /^([^/]*\.(config|conf|preset|workspace)(\.[\w-]+)?\.[cm]?[jt]s|\.[^/]*|setup\.py)$/;
const NOT_SOURCE = /\.d\.[cm]?ts$|\.stories\.[jt]sx?$|^(docs?|\.[^/]+)\/|(^|\/)node_modules\//;

export type FileKind = 'source' | 'test' | 'other';

/**
 * Tells what a file is to the gate. Only the path below the project's root decides, so that a project
 * which lives in `packages/test` or `apps/docs` still has source.
 */
export function fileKindOf(file: string, projectRoot: string): FileKind {
  const path =
    projectRoot === '.' || !file.startsWith(`${projectRoot}/`) ? file : file.slice(projectRoot.length + 1);
  if (TEST_FILE.test(path) || TEST_SETUP.test(path) || TEST_FOLDER.test(path)) return 'test';
  return languageOf(path) && !CONFIG_FILE.test(path) && !NOT_SOURCE.test(path) ? 'source' : 'other';
}

const UNIT_TEST =
  /\.(spec|test)\.[cm]?[jt]sx?$|_test\.(go|py)$|(^|\/)(test_[^/]*\.py|test\.[cm]?[jt]s|__tests__\/[^/]*\.[cm]?[jt]sx?)$|Tests?\.(java|kt)$/;
const OTHER_TESTS = /(^|[/._-])(e2e|cypress|playwright|fixtures|testdata|templates?|examples?)[/._-]/;

/** Whether a file's name alone says that a unit-test runner is to run it. */
export function looksLikeUnitTest(path: string): boolean {
  return UNIT_TEST.test(path) && !OTHER_TESTS.test(path);
}

/** Matches `gate.exclude`, where a folder stands for all that it holds. */
export function excludeMatcher(globs: string[]): (file: string) => boolean {
  return globMatcher(
    globs.map((glob) => posix.normalize(glob)).flatMap((glob) => [glob, posix.join(glob, '**')]),
  );
}
