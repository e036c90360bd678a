import { lstatSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createMirror, type Folder } from '@codedecay/core';

/**
 * Makes the folder in which Stryker puts its copy of the project. It is the project's parent in a mirror
 * of the workspace, so that `../../jest.preset.js` still resolves. `preload` is for Stryker's workers.
 */
export function prepareSandbox(folder: Folder, out: string): { tempDirName: string; preload: string } {
  const mirror = join(out, 'mirror', 'workspace');
  const place = createMirror(folder.workspaceRoot, folder.root, mirror);
  const parent = dirname(place);
  mkdirSync(parent, { recursive: true });

  // Stryker links the project's node_modules into its copy only if that is not itself a link.
  const packages = join(parent, 'node_modules');
  if (folder.has('node_modules') && !lstatSync(packages, { throwIfNoEntry: false })) {
    symlinkSync(folder.path('node_modules'), packages, 'junction');
  }

  const preload = join(out, 'link-sandbox.cjs');
  writeFileSync(preload, linkSandbox(place));
  return { tempDirName: parent, preload };
}

/** Stryker gives its copy a random name, and an alias such as `libs/cart/src/index.ts` needs the real one. */
function linkSandbox(place: string): string {
  return `
const { readdirSync, symlinkSync } = require('node:fs');
const { dirname, join } = require('node:path');
const place = ${JSON.stringify(place)};
const entries = readdirSync(dirname(place), { withFileTypes: true });
const sandbox = entries.find((entry) => entry.isDirectory() && entry.name.startsWith('sandbox-'));
try {
  if (sandbox) symlinkSync(join(dirname(place), sandbox.name), place, 'junction');
} catch (error) {
  if (error.code !== 'EEXIST') throw error;
}
`;
}
