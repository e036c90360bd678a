import { readdirSync, statSync } from 'node:fs';
import { readTextIfPresent } from '../files/io';
import { listFiles } from '../git/listing';

/** Where a `Folder` reads: the disk, or a generator's virtual tree. All paths are absolute. */
export interface FileSource {
  read(path: string): string | undefined;
  kindOf(path: string): 'file' | 'folder' | undefined;
  namesIn(folder: string): string[];
  /** The files below a folder that git does not ignore, relative to it. */
  list(folder: string): string[];
}

export const disk: FileSource = {
  read: readTextIfPresent,
  kindOf(path) {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats && (stats.isDirectory() ? 'folder' : 'file');
    } catch {
      // A path through a file, or through a folder that is closed to us.
      return undefined;
    }
  },
  namesIn: (folder) => (disk.kindOf(folder) === 'folder' ? readdirSync(folder) : []),
  list: listFiles,
};
