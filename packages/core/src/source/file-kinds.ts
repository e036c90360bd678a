import { posix } from 'node:path';
import { globMatcher } from '../files/paths';
import type { FileRole } from '../model/report';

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

/** The language in which a file's code runs. That of a component is JavaScript. */
export function runtimeOf(file: string): string | undefined {
  const language = languageOf(file);
  return language === 'component' ? 'javascript' : language;
}

export function isScript(file: string): boolean {
  return runtimeOf(file) === 'javascript';
}

// A name such as `ab-test.ts` may be the product's own code, and in doubt a file is source.
const TEST_FILE =
  /\.(spec|test|e2e|cy|\w+-spec)(-d)?\.[cm]?[jt]sx?$|_test\.(go|py)$|_spec\.rb$|\.snap$|(^|\/)(test_[^/]*\.py|conftest\.py|test\.[cm]?[jt]s)$/;
const TEST_SETUP =
  /(^|\/)(test[.-]?(setup|utils?|helpers?)|setup-?tests?|(jest|vitest)[.-]setup)\.[cm]?[jt]sx?$/i;
const TEST_FOLDER =
  /^(src\/)?(tests?|e2e)\/|(^|\/)(src\/test|testdata|test-(utils|helpers)|__(tests|mocks|fixtures|snapshots)__|[\w.]+\.\w*Tests?)\//;
/** Deeper down, a folder of this name may be a route or a feature. */
const NESTED_TEST_FOLDER = /\/(tests?|e2e)\//;
/** These mostly serve tests, unless the product itself imports them. */
const HELPER = /(^|\/)(testing\/.*|mocks?\/.*|([\w.-]+\.)?(mocks?|fixtures?))\.[cm]?[jt]sx?$/;

/** Tools' configs lie at a project's top. Deeper down, `app.config.ts` is the application's own code. */
const CONFIG_FILE = /^([^/]*\.(config|conf|preset|workspace)(\.[\w-]+)?\.[cm]?[jt]s|\.[^/]*|setup\.py)$/;
const NOT_SOURCE =
  /\.d\.[cm]?ts$|\.(stories|bench|benchmark)\.[cm]?[jt]sx?$|^(docs?|\.[^/]+)\/|(^|\/)node_modules\//;

export type FileKind = 'source' | 'test' | 'other';

const DOCS = /\.(md|mdx|rst|adoc|txt)$|^docs?\/|(^|\/)(LICEN[CS]E|NOTICE|CHANGELOG|README)[^/]*$/i;
const SETTINGS = /^[^/]*\.(json[c5]?|ya?ml|toml|ini|cfg|xml|lock|gradle|kts|mod|sum)$|^\.[^/]+\//;

/**
 * Tells what a file is by its name. Only the path below the project's root decides, so that a project
 * which lives in `packages/test` or `apps/docs` still has source.
 */
export function roleOf(file: string, projectRoot: string): Omit<FileRole, 'file'> {
  const path = below(projectRoot, file);
  if (TEST_FILE.test(path)) return { role: 'test', reason: 'Its name is that of a test.' };
  if (TEST_SETUP.test(path) || HELPER.test(path))
    return { role: 'support', reason: 'Its name is that of a helper of tests.' };
  if (TEST_FOLDER.test(path) || NESTED_TEST_FOLDER.test(path))
    return { role: 'support', reason: 'It lies in a folder of tests.' };
  if (CONFIG_FILE.test(path)) return { role: 'config', reason: "It holds a tool's settings." };
  if (languageOf(path) && !NOT_SOURCE.test(path)) return { role: 'source', reason: 'It is code.' };
  if (DOCS.test(path)) return { role: 'docs', reason: 'It is documentation.' };
  if (SETTINGS.test(path)) return { role: 'config', reason: "It holds a tool's settings." };
  return {
    role: 'other',
    reason: 'It holds no code that runs in the product, in a language that CodeDecay knows.',
  };
}

/** What a file may also be, where `roleOf` can only go by its name: the product's code, or data for tests. */
export function doubtAbout(file: string, projectRoot: string): 'helper' | 'nested' | 'data' | undefined {
  const path = below(projectRoot, file);
  if (TEST_FILE.test(path) || TEST_SETUP.test(path) || TEST_FOLDER.test(path)) return undefined;
  if (isScript(path))
    return NESTED_TEST_FOLDER.test(path) ? 'nested' : HELPER.test(path) ? 'helper' : undefined;
  const { role } = roleOf(file, projectRoot);
  return !languageOf(path) && (role === 'other' || (role === 'docs' && !isDocs(path))) ? 'data' : undefined;
}

function below(root: string, file: string): string {
  return root === '.' || !file.startsWith(`${root}/`) ? file : file.slice(root.length + 1);
}

/** Prose that no test reads, by its name alone. A `.txt` file, or any in a folder of tests, may be data. */
export function isDocs(file: string): boolean {
  return (
    /\.(md|rst|adoc)$/i.test(file) && !TEST_FOLDER.test(file) && !/(^|\/)(fixtures|src|tests?)\//.test(file)
  );
}

export function fileKindOf(file: string, projectRoot: string): FileKind {
  return kindOfRole(roleOf(file, projectRoot).role);
}

export function kindOfRole(role: FileRole['role']): FileKind {
  return role === 'source' ? role : role === 'test' || role === 'support' ? 'test' : 'other';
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

/** The test file that a snapshot file belongs to. Any other file stands for itself. */
export function ownerOfSnapshot(file: string): string {
  return file.replace(/__snapshots__\/(.*)\.snap$/, '$1');
}

/** What a source file and its test file have in common in their names. */
export function stemOf(path: string): string {
  return posix.basename(path).replace(/^(test)?_+|(_test|Tests?)?\..*/g, '');
}
