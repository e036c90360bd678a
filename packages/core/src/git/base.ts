import { UsageError } from '../errors';
import { commitOf, git, tryGit } from './git';

/** The commit from which a change is measured. Anything that would shift its lines is refused. */
export function findMergeBase(root: string, base: string, head?: string): string {
  if (tryGit(root, ['rev-parse', '--is-inside-work-tree']) !== 'true') {
    throw new UsageError(
      `Cannot compare with "${base}": git finds no repository at ${root}. ` +
        'Install git and run from a checkout, or give no base to judge everything.',
    );
  }
  const checkedOut = commitOf(root, 'HEAD');
  if (!checkedOut) {
    throw new UsageError(
      `Cannot compare with "${base}": this branch has no commit yet. Commit first, or give no base to judge everything.`,
    );
  }
  if (head && commitOf(root, head) !== checkedOut) {
    throw new UsageError(
      `The head "${head}" is not the commit that is checked out, so its lines would not match the tested files. ` +
        'Check it out, or leave the head out.',
    );
  }

  const isShallow = git(root, ['rev-parse', '--is-shallow-repository']).trim() === 'true';
  const deepen = 'This clone is shallow: run "git fetch --unshallow", or check out with fetch-depth: 0.';
  const baseCommit = commitOf(root, base);
  if (!baseCommit) {
    const fix = commitOf(root, `origin/${base}`)
      ? `Use "origin/${base}" as the base.`
      : isShallow
        ? deepen
        : 'Fetch it, or name a branch or commit that exists.';
    throw new UsageError(`The base "${base}" does not exist in this repository. ${fix}`);
  }
  const mergeBase = tryGit(root, ['merge-base', baseCommit, checkedOut]);
  if (!mergeBase) {
    const fix = isShallow ? deepen : 'Name a base that this branch started from.';
    throw new UsageError(`The base "${base}" shares no history with the checkout. ${fix}`);
  }
  return mergeBase;
}
