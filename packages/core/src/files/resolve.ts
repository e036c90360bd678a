import { existsSync, realpathSync, statSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { groupBy, lazy, memoize } from '../collections';
import { listFiles } from './listing';
import { isUnder, relativeInside } from './paths';

/**
 * Turns a path from a tool's report into the workspace's file that it means, or nothing.
 * `bases` are the folders that a relative path may start from, the likeliest first.
 */
export type PathResolver = (reported: string, bases?: string[]) => string | undefined;

export function createPathResolver(workspaceRoot: string, projectRoot = '.'): PathResolver {
  const root = realpathSync.native(workspaceRoot);
  const filesByName = lazy(() => groupBy(listFiles(root), (file) => posix.basename(file)));

  // Links are followed first, so that no path leads out of the workspace through one.
  const fileAt = memoize((path: string) => {
    try {
      return statSync(path, { throwIfNoEntry: false })?.isFile()
        ? relativeInside(root, realpathSync.native(path))
        : undefined;
    } catch {
      return undefined;
    }
  });

  /** For paths from another machine, import paths and paths without their source root. */
  function onlyMatch(path: string): string | undefined {
    const namesakes = filesByName().get(posix.basename(path)) ?? [];
    const whole = namesakes.filter((file) => path.endsWith(`/${file}`)).sort((a, b) => b.length - a.length);
    const partial = namesakes.filter((file) => file.endsWith(`/${path}`));
    const own = namesakes.filter(
      (file) =>
        isUnder(projectRoot, file) &&
        (partial.includes(file) || path.endsWith(`/${posix.relative(projectRoot, file)}`)),
    );
    const [match] = whole.length > 0 ? whole : own.length === 1 ? own : partial.length === 1 ? partial : [];
    return match && fileAt(resolve(root, match));
  }

  return (reported, bases = []) => {
    const path = normalize(reported);
    if (/^([A-Za-z]:)?\//.test(path)) {
      const isLocal = existsSync(path) || (posix.isAbsolute(path) && relativeInside(root, path));
      return isLocal ? fileAt(path) : path.includes('/node_modules/') ? undefined : onlyMatch(path);
    }
    for (const base of [...bases, projectRoot, '.']) {
      const file = fileAt(resolve(root, base, path));
      if (file) return file;
    }
    return onlyMatch(path);
  };
}

function normalize(reported: string): string {
  const path = reported.startsWith('file:') && URL.canParse(reported) ? fromUrl(reported) : reported;
  return posix.normalize(path.replaceAll('\\', '/'));
}

function fromUrl(url: string): string {
  try {
    return fileURLToPath(url);
  } catch {
    return new URL(url).pathname;
  }
}
