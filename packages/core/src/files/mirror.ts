import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Builds a stand-in for the workspace in `target`: a real folder for each level down to the project's
 * parent, with links to all their other entries. A copy of the project placed there finds
 * `../../jest.preset.js` and `node_modules` as the original does, and nothing else is copied.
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
      symlinkSync(
        join(original, entry.name),
        join(mirrored, entry.name),
        entry.isDirectory() ? 'junction' : 'file',
      );
    }
    original = join(original, segment);
    mirrored = join(mirrored, segment);
  }
  return mirrored;
}
