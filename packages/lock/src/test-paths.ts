import { lstatSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { compareText, languageOf, listSome, readText, unique } from '@codedecay/core';
import type { Workspace } from '@codedecay/pipeline';
import { Refusal } from './request';
import { isProductionCode } from './scope';

const CACHES = ['node_modules', '__pycache__', '.pytest_cache', '.git', '.codedecay'];

/** A test file's snapshots hold its expectations, so they are frozen with it. */
export function withSnapshots(paths: string[]): string[] {
  return paths.flatMap((path) =>
    languageOf(path)
      ? [path, posix.join(posix.dirname(path), '__snapshots__', `${posix.basename(path)}.snap`)]
      : [path],
  );
}

/** Everything in the test paths, git-ignored files too: those could change a test's outcome unseen. */
export function filesIn(root: string, paths: string[]): string[] {
  const list = (path: string): string[] => {
    const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return stats ? [path] : [];
    return readdirSync(join(root, path))
      .filter((name) => !CACHES.includes(name))
      .flatMap((name) => list(posix.join(path, name)));
  };
  return unique(withSnapshots(paths).flatMap(list)).sort(compareText);
}

/** Whoever may write under the test paths must not reach production code through them. */
export function assertOnlyTests(workspace: Workspace, paths: string[]): void {
  const files = filesIn(workspace.root, paths);
  const links = files.filter((file) => lstatSync(join(workspace.root, file)).isSymbolicLink());
  if (links.length > 0)
    throw new Refusal(`The test paths hold symbolic links: ${listSome(links, 10)}. Name paths without any.`);
  const production = unique([...paths, ...files]).filter(
    (file) =>
      isProductionCode(workspace)(file) ||
      (/(^|\/)(package\.json|pom\.xml)$/.test(file) && !/fixtures/.test(file)),
  );
  if (production.length > 0) {
    throw new Refusal(
      `The test paths hold production code or build config: ${listSome(production, 10)}. Name the test files, or folders that hold only tests.`,
    );
  }
}

/** Why the test paths cannot pin anything yet, if they cannot. */
export function emptinessOf(root: string, paths: string[]): string[] {
  const isEmpty = (file: string) => !readText(join(root, file)).trim();
  return paths.flatMap((path) => {
    const code = filesIn(root, [path]).filter((file) => languageOf(file) && !file.endsWith('__init__.py'));
    if (code.length === 0) return [`There is no test file at ${path}.`];
    return code.filter(isEmpty).map((file) => `The test file ${file} is empty.`);
  });
}
