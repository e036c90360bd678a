import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LOCAL_FOLDER, writeAtomically } from '@codedecay/core';

/** Our files must never count as a change, even where nobody has run `init`. */
export function ignoreLocalFolder(folder: string): void {
  const path = join(folder, LOCAL_FOLDER, '.gitignore');
  if (!existsSync(path)) writeAtomically(path, '*\n');
}
