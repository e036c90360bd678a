import { posix } from 'node:path';
import { isUnder } from '../files/paths';
import type { Folder } from './folder';

const RELATIVE_PATH =
  /["'`](?:<rootDir>\/|\$\{[\w.]+\}\/)?(\.\.?\/[^"'`\n*$]{1,300})["'`]|["'`]<rootDir>\/([^"'`\n*$]{1,300})["'`]/g;
const ENDINGS = ['', '.js', '.ts', '.cjs', '.mjs', '.cts', '.mts', '.json', '/index.js', '/index.ts'];
const READABLE = /\.([cm]?[jt]s|json|ya?ml)$|rc$/;

/**
 * The files that some config files name by a relative path, and the files that those name in turn,
 * as workspace-relative paths. They are found in the text, because a config is never executed.
 */
export function referencedFiles(
  folder: Folder,
  configFiles: string[],
  isWanted?: (file: string) => boolean,
): string[] {
  const found = new Set(configFiles.map((file) => folder.relative(file)));
  for (const file of found) {
    // A tsconfig's `paths` lead into other projects, and the project graph already covers those.
    const text = READABLE.test(file)
      ? folder.workspace.read(file)?.replace(/"paths"\s*:\s*\{[^}]*\}/, '')
      : '';
    for (const [, relative, belowRoot] of text?.matchAll(RELATIVE_PATH) ?? []) {
      const target = fileAt(folder.workspace, posix.join(posix.dirname(file), relative ?? belowRoot ?? ''));
      if (target && (isWanted?.(target) ?? true)) found.add(target);
    }
  }
  return [...found];
}

/** Those of the referenced files that lie outside the folder, and so need listing as a check's inputs. */
export function outsideInputs(folder: Folder, configFiles: string[]): string[] {
  return referencedFiles(folder, configFiles).filter((file) => !isUnder(folder.root, file));
}

function fileAt(workspace: Folder, path: string): string | undefined {
  if (path.startsWith('../') || path.includes('node_modules')) return undefined;
  const candidates = [...ENDINGS.map((ending) => posix.normalize(path + ending)), path.replace(/js$/, 'ts')];
  return candidates.find((file) => workspace.isFile(file));
}
