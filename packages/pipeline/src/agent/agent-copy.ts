import { lstatSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { doubtAbout, fileKindOf, ownerFinder, splitRecords, type Project } from '@codedecay/core';
import { gitInCopy } from '../workspace/git-in-copy';

const START = 'refs/codedecay/start';
/** A file's new content by its workspace-relative path. `null` stands for one that is gone, or has become a link. */
export type AgentEdits = Record<string, Buffer | null>;

/** Makes a copy a repository of its own. Agents expect one, and it tells what they have changed. */
export function startRepository(copy: string): void {
  // The one that a copy comes with has the workspace's own changes in it.
  rmSync(join(copy, '.git'), { recursive: true, force: true });
  for (const args of [
    ['init', '--quiet', '--template='],
    ['add', '--all'],
    ['commit', '--quiet', '--allow-empty', '--message=Start'],
    ['update-ref', START, 'HEAD'],
  ])
    gitInCopy(copy, args);
}

export function editsIn(copy: string): AgentEdits {
  const list = (...args: string[]) => splitRecords(gitInCopy(copy, args));
  const files = [
    ...list('diff', '--name-only', '--no-renames', '-z', START, '--'),
    ...list('ls-files', '--others', '--exclude-standard', '-z'),
  ];
  const contentOf = (path: string) =>
    lstatSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : null;
  return Object.fromEntries(
    files
      .filter((file) => !/(^|\/)(__pycache__|\.pytest_cache|node_modules)\//.test(file))
      .map((file) => [file, contentOf(join(copy, file))]),
  );
}

/** Tells tests and their helpers by name. In doubt, a file is the product's. */
export function testCodeMatcher(projects: Project[]): (file: string) => boolean {
  const ownerOf = ownerFinder(projects);
  return (file) => {
    const root = ownerOf(file)?.root ?? '.';
    return fileKindOf(file, root) === 'test' && doubtAbout(file, root) === undefined;
  };
}
