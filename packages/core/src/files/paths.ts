import { isAbsolute, posix, relative, sep } from 'node:path';
import picomatch from 'picomatch';

/** Everything that a run writes lies under this folder, which git ignores. */
export const LOCAL_FOLDER = '.codedecay/local';

export function toPosix(path: string): string {
  return path.split(sep).join('/');
}

/** An absolute path as a relative one with forward slashes, or nothing when it lies outside `root`. */
export function relativeInside(root: string, path: string): string | undefined {
  const inside = toPosix(relative(root, path));
  return inside === '..' || inside.startsWith('../') || isAbsolute(inside) ? undefined : inside || '.';
}

/** Whether a workspace-relative path is `folder` or lies in it. */
export function isUnder(folder: string, path: string): boolean {
  return folder === '.' || path === folder || path.startsWith(`${folder}/`);
}

/** The path's folders from the nearest up to ".". */
export function ancestorsOf(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

export function globMatcher(globs: string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const matches = picomatch(globs, { dot: true });
  return (path) => matches(path);
}

/** A name that is safe as one segment of a path and in a glob, and differs for different projects. */
export function fileNameFor(name: string): string {
  return name.replace(/[^A-Za-z0-9-]/g, (character) => `_${character.charCodeAt(0).toString(16)}_`);
}
