import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from './temporary';
import { TestFolder } from './test-folder.mjs';

export const REPOSITORY = join(import.meta.dirname, '../../..');

/** A workspace for one test on the source. Its files are executable, so that any can stand in for a tool. */
export class TestWorkspace extends TestFolder {
  constructor(root = temporaryFolder()) {
    super(root);
    this.fileMode = 0o755;
  }

  /** Lends it this repository's own Jest, Vitest, c8 and Stryker. */
  withTools() {
    symlinkSync(join(REPOSITORY, 'node_modules'), this.path('node_modules'));
    return this.has('.gitignore') ? this : this.write({ '.gitignore': 'node_modules\n' });
  }

  /** One whole run in this process, as `codedecay execute` makes it. */
  async execute(options = {}, observer = {}) {
    const { execute } = await import('@codedecay/runners');
    return JSON.parse(JSON.stringify((await execute({ cwd: this.root, ...options }, observer)).report));
  }
}

export function createWorkspace(files = {}) {
  return new TestWorkspace().write(files);
}
