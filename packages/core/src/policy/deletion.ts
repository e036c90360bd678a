import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { relativeInside } from '../files/paths';
import { tryGit } from '../git/git';
import type { Word } from './commands';

/** Folders that tools fill. They may go even where nobody has told git to ignore them. */
const OUTPUT_FOLDER =
  /(^|\/)(coverage|dist|build|out|tmp|reports|target|test-results|node_modules|\.nyc_output)(\/|$)/;
const GLOB = /[*?[]/;

/** Why a path must not be deleted, if it must not. `cwd` is absent after a `cd` to an unknown place. */
export function deletionHarm(
  target: Word,
  cwd: string | undefined,
  workspaceRoot: string,
): string | undefined {
  if (target.isDynamic || target.value.startsWith('~') || cwd === undefined) {
    return `deletes ${target.value}, whose place is known only when it runs`;
  }
  const root = realpathSync(workspaceRoot);
  const absolute = resolve(cwd, target.value);
  // `rm link` removes the link, but `rm link/` and `rm link/x` reach through it.
  const real = target.value.endsWith('/')
    ? realPath(absolute)
    : join(realPath(dirname(absolute)), basename(absolute));
  const path = relativeInside(root, real);
  if (path === undefined || path === '.' || /(^|\/)\.git(\/|\*|$)/.test(path)) {
    return `deletes ${target.value}, which is not among the workspace's ignored files`;
  }
  const isOutput = OUTPUT_FOLDER.test(path);
  const kept = tryGit(root, [
    'ls-files',
    '--cached',
    ...(isOutput ? [] : ['--others', '--exclude-standard']),
    '--',
    path,
  ]);
  const isSafe = kept === undefined ? isOutput || (!GLOB.test(path) && !existsSync(real)) : kept === '';
  return isSafe ? undefined : `deletes ${target.value}, which holds files that git does not ignore`;
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}
