import { readFileSync } from 'node:fs';
import { memoize, sha256, type Folder } from '@codedecay/core';

const digesterOf = new WeakMap<Folder, (file: string) => string>();

/** One digest for the names and contents of some files. Each is read once for a folder. */
export function digestOfFiles(workspace: Folder, files: string[]): string {
  const digestOf =
    digesterOf.get(workspace) ??
    memoize((file: string) => (workspace.isFile(file) ? sha256(readFileSync(workspace.path(file))) : ''));
  digesterOf.set(workspace, digestOf);
  return sha256(files.map((file) => `${file} ${digestOf(file)}`).join('\n'));
}
