// Plain JavaScript, because the lab's scripts load it without a compiler.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Files and a git repository, to arrange for a test. */
export class TestFolder {
  /** What git runs with. */
  env = process.env;
  fileMode = 0o644;

  constructor(root) {
    this.root = root;
  }

  path(file = '.') {
    return join(this.root, file);
  }

  has(file) {
    return existsSync(this.path(file));
  }

  read(file) {
    return readFileSync(this.path(file), 'utf8');
  }

  json(file) {
    return JSON.parse(this.read(file));
  }

  /** An object is written as JSON, and `null` removes a file. */
  write(files) {
    for (const [file, content] of Object.entries(files)) {
      // Removed first, because in the lab a file under node_modules shares its bytes with every other copy.
      rmSync(this.path(file), { recursive: true, force: true });
      if (content === null) continue;
      mkdirSync(dirname(this.path(file)), { recursive: true });
      const isRaw = typeof content === 'string' || ArrayBuffer.isView(content);
      writeFileSync(this.path(file), isRaw ? content : `${JSON.stringify(content, null, 2)}\n`, {
        mode: this.fileMode,
      });
    }
    return this;
  }

  append(file, text) {
    return this.write({ [file]: (this.has(file) ? this.read(file) : '') + text });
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

  git(...args) {
    return execFileSync('git', args, {
      cwd: this.root,
      env: this.env,
      encoding: 'utf8',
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
}
