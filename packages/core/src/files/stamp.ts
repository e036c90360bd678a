import { statSync } from 'node:fs';

/** Changes whenever a file is written or replaced, or a folder gains or loses an entry. */
export interface Stamp {
  /** Empty where nothing can be read at the path. */
  text: string;
  changedMs: number;
}

export function stampOf(path: string): Stamp {
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    if (stats)
      return { text: `${stats.ino} ${stats.size} ${stats.ctimeNs}`, changedMs: Number(stats.ctimeMs) };
  } catch {
    // A path through a file, or through a folder that is closed to us.
  }
  return { text: '', changedMs: 0 };
}
