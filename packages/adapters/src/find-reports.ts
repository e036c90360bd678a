import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { CheckFailure, LOCAL_FOLDER, relativeInside, stampOf } from '@codedecay/core';
import { globSync } from 'tinyglobby';
import type { FoundReport } from './adapter';

interface Options {
  /** It is run first, and only the files that it writes are kept, so that a report from an earlier run never counts. */
  writtenBy?(): Promise<unknown>;
  /** A pattern may lead to no file. */
  optional?: boolean;
}

/** The files that workspace-relative paths, folders or globs lead to. */
export async function findReports(
  root: string,
  patterns: string[],
  { writtenBy, optional }: Options = {},
): Promise<FoundReport[]> {
  // Old reports are told by their stamps. Deleting them first would lose a user's file to a mistyped path.
  const before = new Map(
    writtenBy
      ? patterns.flatMap((pattern) => match(root, pattern)).map((path) => [path, stampOf(path).text])
      : [],
  );
  await writtenBy?.();

  const reports = new Map<string, FoundReport>();
  for (const pattern of patterns) {
    const all = match(root, pattern);
    const fresh = all.filter((path) => before.get(path) !== stampOf(path).text);
    if (fresh.length === 0 && !optional)
      throw new CheckFailure('no-evidence', missing(pattern, all.length > 0, writtenBy !== undefined));
    for (const path of fresh.filter((path) => !reports.has(path))) {
      reports.set(path, {
        absolutePath: path,
        path: relativeInside(root, path),
        named: path === resolve(root, pattern),
        modifiedMs: writtenBy ? undefined : statSync(path).mtimeMs,
      });
    }
  }
  return [...reports.values()];
}

function match(root: string, pattern: string): string[] {
  const path = resolve(root, pattern);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile()) return [path];
  const ignore = ['node_modules', LOCAL_FOLDER]
    .filter((name) => !pattern.includes(name))
    .map((name) => `**/${name}`);
  const [glob, cwd] = stats ? ['**', path] : [pattern, root];
  return globSync([glob, `${glob}/**`], { cwd, dot: true, absolute: true, ignore })
    .map((file) => resolve(file))
    .sort();
}

function missing(pattern: string, isStale: boolean, ranCommand: boolean): string {
  if (isStale)
    return `The report at ${pattern} is left from an earlier run: the command did not write it. Check where the command puts its report.`;
  return ranCommand
    ? `The command wrote no report at ${pattern}. Check where it puts its report.`
    : `There is no report at ${pattern}. Make it first, or give the check a command that does.`;
}
