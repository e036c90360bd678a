import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { temporaryFolder } from './temporary';

export const REPOSITORY = join(import.meta.dirname, '../../..');

/** A folder of files for one test. An object is written as JSON, and `null` removes a file. */
export class TestWorkspace {
  constructor(readonly root = temporaryFolder()) {}

  path(file = '.') {
    return join(this.root, file);
  }

  write(files) {
    for (const [file, content] of Object.entries(files)) {
      if (content === null) {
        rmSync(this.path(file), { recursive: true });
        continue;
      }
      mkdirSync(dirname(this.path(file)), { recursive: true });
      const isRaw = typeof content === 'string' || ArrayBuffer.isView(content);
      writeFileSync(this.path(file), isRaw ? content : `${JSON.stringify(content, null, 2)}\n`, {
        mode: 0o755,
      });
    }
    return this;
  }

  /** Replaces text in a file, and fails if it is not there. */
  edit(file, from, to) {
    const text = this.read(file);
    if (!text.includes(from)) throw new Error(`${file} does not hold ${from}`);
    return this.write({ [file]: text.replace(from, () => to) });
  }

  /** Writes the CodeDecay config, with commands allowed unless it says otherwise. */
  configure(config) {
    return this.write({
      '.codedecay/config.yml': { version: 1, safety: { allowCommands: true }, ...config },
    });
  }

  read(file) {
    return readFileSync(this.path(file), 'utf8');
  }

  json(file) {
    return JSON.parse(this.read(file));
  }

  has(file) {
    return existsSync(this.path(file));
  }

  git(...args) {
    return execFileSync('git', args, {
      cwd: this.root,
      encoding: 'utf8',
      env: process.env,
      stdio: 'pipe',
    }).trim();
  }

  /** Commits everything, on `main` in a new repository. */
  commit(message = 'commit') {
    if (!this.has('.git')) this.git('init', '--quiet', '--initial-branch=main');
    this.git('add', '--all');
    this.git('commit', '--quiet', '--allow-empty', '--message', message);
    return this;
  }

  /** Lends it this repository's own Jest, Vitest, c8 and Stryker. */
  withTools() {
    symlinkSync(join(REPOSITORY, 'node_modules'), this.path('node_modules'));
    return this.has('.gitignore') ? this : this.write({ '.gitignore': 'node_modules\n' });
  }

  /** One whole run in this process, as `codedecay execute` makes it. */
  async execute(options = {}) {
    const { execute } = await import('@codedecay/runners');
    return JSON.parse(JSON.stringify((await execute({ cwd: this.root, ...options })).report));
  }
}

export function createWorkspace(files = {}) {
  return new TestWorkspace().write(files);
}
