import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Overlay } from '@codedecay/adapters';
import {
  ancestorsOf,
  isUnder,
  listFiles,
  MIRRORED_CONFIG,
  relativeInside,
  splitRecords,
  tryGit,
  unique,
} from '@codedecay/core';

/** Large, and read by no test. */
const TOOL_STATE = /(^|\/)\.(codedecay|nx|turbo|cache|next|yarn|gradle|angular|stryker-tmp)(\/|$)/;
/** Installed dependencies, which are linked. */
const DEPENDENCIES = /^(node_modules|\.?venv)$/;

/**
 * A stand-in for the workspace: copies of some projects, with links to everything else. It lacks the
 * workspace's `.git`, so nothing that runs in it can touch the real index.
 */
export class Mirror {
  /** The files that differ from the workspace's. */
  private overlaid: string[] = [];

  constructor(
    private readonly original: string,
    readonly root: string,
    private readonly copied: string[],
  ) {
    this.mirrorFolder('.');
    this.addRepository();
  }

  /** Makes it the workspace with this overlay, and no earlier one. */
  lay(overlay: Overlay): void {
    for (const file of this.overlaid.filter((one) => !(one in overlay))) {
      this.clear(file);
      if (existsSync(join(this.original, file))) cpSync(join(this.original, file), join(this.root, file));
    }
    for (const [file, content] of Object.entries(overlay)) {
      this.clear(file);
      if (content !== null) writeFileSync(join(this.root, file), content);
    }
    this.overlaid = Object.keys(overlay);
  }

  /** Makes room for a file, so that nothing is ever written through a link into the workspace. */
  private clear(file: string): void {
    for (const folder of ancestorsOf(file).reverse()) unlinkFolder(join(this.root, folder));
    rmSync(join(this.root, file), { force: true });
    mkdirSync(dirname(join(this.root, file)), { recursive: true });
  }

  /**
   * For tests that ask git where the top is. The repository is empty, and ignores every file, since it could
   * tell no file's state. It is written by hand, as `git init` would follow a hook's GIT_DIR.
   */
  private addRepository(): void {
    for (const folder of ['objects', 'refs', 'info'])
      mkdirSync(join(this.root, '.git', folder), { recursive: true });
    writeFileSync(join(this.root, '.git/HEAD'), 'ref: refs/heads/main\n');
    writeFileSync(join(this.root, '.git/info/exclude'), '*\n');
  }

  private mirrorFolder(folder: string): void {
    mkdirSync(join(this.root, folder), { recursive: true });
    if (this.copied.includes(folder)) return this.copyProject(folder);
    for (const entry of readdirSync(join(this.original, folder), { withFileTypes: true })) {
      const path = folder === '.' ? entry.name : `${folder}/${entry.name}`;
      const [from, to] = [join(this.original, path), join(this.root, path)];
      if (entry.name === '.git') continue;
      if (this.copied.some((root) => isUnder(path, root))) this.mirrorFolder(path);
      else if (entry.name === 'node_modules') this.linkPackages(from, to);
      else if (entry.isFile() && MIRRORED_CONFIG.test(entry.name)) cpSync(from, to);
      else symlinkSync(from, to, entry.isDirectory() ? 'junction' : 'file');
    }
  }

  /**
   * What git ignores is copied too, since tests may need a build or generated code. A link would let them
   * write into the working tree, and Stryker cannot copy one.
   */
  private copyProject(folder: string): void {
    const [from, to] = [join(this.original, folder), join(this.root, folder)];
    const listed = tryGit(from, [
      'ls-files',
      '-z',
      '--others',
      '--ignored',
      '--exclude-standard',
      '--directory',
    ]);
    const ignored = splitRecords(listed ?? '').map((path) => path.replace(/\/$/, ''));
    for (const entry of unique(['node_modules', ...listFiles(from), ...ignored])) {
      const [source, target] = [join(from, entry), join(to, entry)];
      if (TOOL_STATE.test(entry) || !existsSync(source) || lstatSync(target, { throwIfNoEntry: false }))
        continue;
      mkdirSync(dirname(target), { recursive: true });
      if (DEPENDENCIES.test(basename(entry))) this.linkPackages(source, target);
      else cpSync(source, target, { recursive: true, verbatimSymlinks: true });
    }
  }

  /** One link for the whole folder, unless a package in it is a copied project: that must lead to the copy. */
  private linkPackages(from: string, to: string): void {
    const entries = readdirSync(from, { withFileTypes: true });
    const copyOf = (path: string) => {
      const inside = existsSync(path) ? relativeInside(this.original, realpathSync(path)) : undefined;
      const isCopied =
        inside && !inside.includes('node_modules') && this.copied.some((root) => isUnder(root, inside));
      return isCopied ? join(this.root, inside) : undefined;
    };
    const holdsCopy = (folder: string): boolean =>
      readdirSync(folder, { withFileTypes: true }).some((entry) =>
        entry.isSymbolicLink()
          ? copyOf(join(folder, entry.name))
          : isScope(entry) && holdsCopy(join(folder, entry.name)),
      );
    if (!holdsCopy(from)) return symlinkSync(from, to, 'junction');
    mkdirSync(to);
    for (const entry of entries) {
      const [source, target] = [join(from, entry.name), join(to, entry.name)];
      if (isScope(entry)) this.linkPackages(source, target);
      else symlinkSync((entry.isSymbolicLink() && copyOf(source)) || source, target, 'junction');
    }
  }
}

function isScope(entry: { name: string; isDirectory(): boolean }): boolean {
  return entry.name.startsWith('@') && entry.isDirectory();
}

/** Turns a link to a folder into a real folder of links to its entries. */
function unlinkFolder(path: string): void {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  const original = realpathSync(path);
  rmSync(path);
  mkdirSync(path);
  for (const name of readdirSync(original)) symlinkSync(join(original, name), join(path, name));
}
