import { UsageError } from '../errors';
import { commitOf, git, gitRefusal, tryGit } from './git';

/** The commit from which a change is measured. Anything that would shift its lines is refused. */
export function findMergeBase(root: string, base: string, head?: string): string {
  const checkedOut = commitOf(root, 'HEAD');
  if (!checkedOut) {
    const refusal = gitRefusal(root);
    const problem = refusal
      ? `git finds no repository that it may use at ${root}. Install git and run from a checkout`
      : 'this branch has no commit yet. Commit first';
    throw new UsageError(
      `Cannot compare with "${base}": ${problem}, or give no base to judge everything.` +
        (refusal ? `\ngit says: ${refusal}` : ''),
    );
  }
  if (head && commitOf(root, head) !== checkedOut) {
    throw new UsageError(
      `The head "${head}" is not the commit that is checked out, so its lines would not match the tested files. ` +
        'Check it out, or leave the head out.',
    );
  }

  const mergeBase = tryGit(root, ['merge-base', '--end-of-options', base, checkedOut]);
  if (mergeBase) return mergeBase;

  const deepen =
    git(root, ['rev-parse', '--is-shallow-repository']).trim() === 'true'
      ? 'This clone is shallow: run "git fetch --unshallow", or check out with fetch-depth: 0.'
      : undefined;
  if (commitOf(root, base)) {
    const fix = deepen ?? 'Name a base that this branch started from.';
    throw new UsageError(`The base "${base}" shares no history with the checkout. ${fix}`);
  }
  const fix = commitOf(root, `origin/${base}`)
    ? `Use "origin/${base}" as the base.`
    : (deepen ?? 'Fetch it, or name a branch or commit that exists.');
  throw new UsageError(`The base "${base}" does not exist in this repository. ${fix}`);
}
