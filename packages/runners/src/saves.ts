import { once } from 'node:events';
import { isUnder, LOCAL_FOLDER, relativeInside, splitRecords, tryGit } from '@codedecay/core';
import { watch } from 'chokidar';

const NEVER = /(^|\/)(node_modules|\.git)(\/|$)/;

/** Tells of each file that is saved, added or removed and that git does not ignore, until `signal` aborts. */
export async function followSaves(
  root: string,
  onSave: (file: string) => void,
  signal: AbortSignal,
): Promise<void> {
  const listed = tryGit(root, [
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
  ]);
  const ignored = splitRecords(listed ?? '').map((path) => path.replace(/\/$/, ''));
  const isIgnored = (path: string, file = relativeInside(root, path) ?? '.') =>
    NEVER.test(file) || file.includes(LOCAL_FOLDER) || ignored.some((one) => isUnder(one, file));

  const watcher = watch(root, {
    ignored: (path) => isIgnored(path),
    ignoreInitial: true,
    followSymlinks: false,
  });
  signal.addEventListener('abort', () => void watcher.close());
  watcher.on('all', (event, path) => {
    const file = relativeInside(root, path) ?? '.';
    if (event.startsWith('add') && tryGit(root, ['check-ignore', '--', file])) ignored.push(file);
    else if (!event.endsWith('Dir') && !isIgnored(path)) onSave(file);
  });
  await once(watcher, 'ready', { signal }).catch((error: unknown) =>
    signal.aborted ? undefined : Promise.reject(error),
  );
}
