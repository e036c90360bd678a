import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, posix, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { groupBy, lazy, memoize } from '../collections';
import { listFiles } from '../git/listing';
import { isUnder, relativeInside } from '../files/paths';

/**
 * Turns a path from a tool's report into the workspace's file that it means, or nothing.
 * `bases` are the folders that a relative path may start from, the likeliest first.
 */
export type PathResolver = (reported: string, bases?: string[]) => string | undefined;

export function createPathResolver(workspaceRoot: string, projectRoot = '.'): PathResolver {
  const root = realpathSync.native(workspaceRoot);
  const filesByName = lazy(() => groupBy(listFiles(root), (file) => posix.basename(file)));

  const fileAt = createFileFinder(root);

  /** For a path without its source root: the only file that ends with it, in the first base that has any. */
  function completed(path: string, namesakes: string[], bases: string[]): string[] {
    const longer = namesakes.filter((file) => file.endsWith(`/${path}`));
    const byBase = bases.map((base) => longer.filter((file) => isUnder(base, file)));
    return byBase.find((files) => files.length > 0) ?? [];
  }

  /** For a path from another machine: the files whose path, in the workspace or the project, is most of it. */
  function shortened(path: string, namesakes: string[]): string[] {
    const endsWith = (tail: string) => (path.endsWith(`/${tail}`) ? tail.length : 0);
    // In `/ci/libs/gone/src/index.ts`, the part before `src` shows that it is not about `libs/cart`.
    const [topFolder, ...below] = projectRoot.split('/');
    const isSibling = below.length > 0 && `/${path}`.includes(`/${topFolder}/`);
    const lengths = groupBy(namesakes, (file) => {
      const isOwn = !isSibling && projectRoot !== '.' && isUnder(projectRoot, file);
      return endsWith(file) || (isOwn ? endsWith(file.slice(projectRoot.length + 1)) : 0);
    });
    return lengths.get(Math.max(1, ...lengths.keys())) ?? [];
  }

  function onlyMatch(path: string, bases: string[]): string | undefined {
    if (/(^|\/)node_modules\//.test(path)) return undefined;
    const namesakes = filesByName().get(posix.basename(path)) ?? [];
    const longer = completed(path, namesakes, bases);
    const [match, other] = longer.length > 0 ? longer : shortened(path, namesakes);
    return match && !other ? fileAt(resolve(root, match)) : undefined;
  }

  function find(path: string, given: string[]): string | undefined {
    if (/^([A-Za-z]:)?\//.test(path)) {
      const isLocal = existsSync(path) || (posix.isAbsolute(path) && relativeInside(root, path));
      return isLocal ? fileAt(path) : onlyMatch(path, []);
    }
    const bases = [...given, projectRoot, '.'];
    const candidates = bases.map((base) => resolve(root, base, path));
    for (const candidate of candidates) {
      const file = fileAt(candidate);
      if (file) return file;
    }
    // What exists outside the workspace is not some file of the same name inside it.
    return candidates.some((candidate) => existsSync(candidate)) ? undefined : onlyMatch(path, bases);
  }

  return (reported, given = []) => {
    const path = normalize(reported);
    // Tools on macOS may spell an accent as two characters, where git spells it as one.
    const composed = path.normalize();
    return (composed === path ? undefined : find(composed, given)) ?? find(path, given);
  };
}

/** Gives the workspace's name for the file at an absolute path. Links are followed, so none leads outside. */
function createFileFinder(root: string): (path: string) => string | undefined {
  // One look at a folder answers for all its plain files, of which a report may name thousands.
  const plainFilesIn = memoize((folder: string) => ({
    inside: relativeInside(root, realpathSync.native(folder)),
    names: new Set(
      readdirSync(folder, { withFileTypes: true }).flatMap((one) => (one.isFile() ? one.name : [])),
    ),
  }));
  return memoize((path) => {
    try {
      const { inside, names } = plainFilesIn(dirname(path));
      if (names.has(basename(path))) return inside && posix.join(inside, basename(path));
      return statSync(path, { throwIfNoEntry: false })?.isFile()
        ? relativeInside(root, realpathSync.native(path))
        : undefined;
    } catch {
      return undefined;
    }
  });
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
