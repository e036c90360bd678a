import { copyFileSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

/** Tools follow a link to the real file, and a config's aliases would then lead out of the mirror. */
export const MIRRORED_CONFIG = /^tsconfig.*\.json$|\.[cm]?[jt]s$/;

/**
 * Builds a stand-in for the workspace in `target`: a real folder for each level down to the project's
 * parent, with links to all their other entries. A copy of the project placed there finds
 * `../../jest.preset.js` and `node_modules` as the original does, and next to nothing is copied.
 *
 * Returns the path at which the project belongs. That folder is not created.
 */
export function createMirror(workspaceRoot: string, projectRoot: string, target: string): string {
  let original = workspaceRoot;
  let mirrored = target;
  for (const segment of projectRoot === '.' ? [] : projectRoot.split('/')) {
    mkdirSync(mirrored, { recursive: true });
    for (const entry of readdirSync(original, { withFileTypes: true })) {
      // Without `.git`, nothing that runs in the mirror can touch the real index.
      if (entry.name === segment || entry.name === '.git') continue;
      const [from, to] = [join(original, entry.name), join(mirrored, entry.name)];
      if (entry.isFile() && MIRRORED_CONFIG.test(entry.name)) copyFileSync(from, to);
      else symlinkSync(from, to, entry.isDirectory() ? 'junction' : 'file');
    }
    original = join(original, segment);
    mirrored = join(mirrored, segment);
  }
  return mirrored;
}
