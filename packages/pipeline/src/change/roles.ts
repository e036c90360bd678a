import { posix } from 'node:path';
import {
  doubtAbout,
  fileKindOf,
  languageOf,
  lazy,
  memoize,
  type FileRole,
  type Folder,
} from '@codedecay/core';

type Role = Omit<FileRole, 'file'>;

const DECLARES_TESTS = /^\s*(describe|it|test|suite)(\.\w+)?\s*\(\s*['"`]/m;
const SPECIFIER = /(?:from|import|require|mock)\s*\(?\s*['"]([^'"\n]+)['"]/g;

const stemOf = (file: string) => file.replace(/\.[cm]?[jt]sx?$/, '').replace(/\/index$/, '');

/** Settles the role of a file whose name leaves it open, by who in its project loads it. */
export function roleFinder(
  workspace: Folder,
  rootOf: (file: string) => string,
): (file: string) => Role | undefined {
  const codeIn = memoize((root: string) => {
    const files = workspace
      .at(root)
      .files()
      .map((file) => posix.join(root, file));
    return files.filter((file) => languageOf(file) && rootOf(file) === root);
  });
  const textOf = (file: string) => workspace.read(file) ?? '';
  const importsOf = memoize((file: string) =>
    [...textOf(file).matchAll(SPECIFIER)].map(([, path = '']) =>
      // Of an alias such as `@/a/b`, only the end says where it leads.
      stemOf(
        path.startsWith('.')
          ? `/${posix.join(posix.dirname(file), path)}`
          : path.replace(/^[^/]*/, '') || '\0',
      ),
    ),
  );

  return (file) => {
    const root = rootOf(file);
    const doubt = doubtAbout(file, root);
    if (!doubt) return undefined;
    const loads = (other: string) =>
      doubt === 'data'
        ? textOf(other).includes(posix.basename(file))
        : importsOf(other).some((path) => `/${stemOf(file)}`.endsWith(path));
    const loaders = lazy(() => codeIn(root).filter((other) => other !== file && loads(other)));
    const isProduct = () => loaders().some((other) => fileKindOf(other, root) === 'source');

    if (doubt === 'data')
      return !isProduct() && loaders().some((other) => fileKindOf(other, root) === 'test')
        ? { role: 'support', reason: 'Only tests read it.' }
        : undefined;
    if (isProduct()) return { role: 'source', reason: "The product's own code imports it." };
    if (doubt === 'helper') return undefined;
    if (DECLARES_TESTS.test(textOf(file))) return { role: 'test', reason: 'It declares tests.' };
    const hasOwnTest = loaders().some((other) =>
      posix.basename(other).startsWith(`${posix.basename(stemOf(file))}.`),
    );
    return loaders().length > 0 && !hasOwnTest
      ? { role: 'support', reason: 'Only tests load it.' }
      : { role: 'source', reason: 'It is code, and nothing shows that it serves the tests.' };
  };
}
