import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { CollectContext } from '@codedecay/adapters';
import {
  ancestorsOf,
  createMirror,
  createPathResolver,
  Folder,
  gitBytes,
  listFiles,
  splitRecords,
  tryGit,
  type BaseFile,
} from '@codedecay/core';

type Context = CollectContext<unknown>;

/** Today's source with the merge base's tests, in a temporary mirror of the workspace. */
export class OldProject {
  private readonly root: string;

  constructor(
    private readonly today: Context,
    baseFiles: BaseFile[],
  ) {
    const { folder, scratch } = today;
    this.root = join(scratch, 'mirror');
    copyProject(folder.path(), createMirror(folder.workspaceRoot, folder.root, this.root));
    for (const { file, blob } of baseFiles) {
      this.write(
        file,
        blob === undefined
          ? undefined
          : gitBytes(folder.workspaceRoot, ['cat-file', '--filters', `--path=${file}`, blob]),
      );
    }
  }

  /** A context for one run of a tool in the mirror. */
  context(): Context {
    const folder = new Folder(this.root).at(this.today.folder.root);
    return {
      ...freshScratch(this.today),
      folder,
      resolve: createPathResolver(this.root, folder.root),
      run: (command, options) => this.today.run(command, { cwd: folder.path(), ...options }),
    };
  }

  path(file: string): string {
    return join(this.root, file);
  }

  /** Writes or removes a workspace-relative file in the mirror, and never through a link into the workspace. */
  write(file: string, content?: string | Uint8Array): void {
    for (const folder of ancestorsOf(file).reverse()) unlinkFolder(this.path(folder));
    rmSync(this.path(file), { force: true });
    if (content === undefined) return;
    mkdirSync(dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), content);
  }
}

export function freshScratch(context: Context): Context {
  return { ...context, scratch: mkdtempSync(join(context.scratch, 'run-')) };
}

/** What git ignores, such as dependencies and builds, is linked: it is large, and tests may need it. */
function copyProject(from: string, to: string): void {
  mkdirSync(to, { recursive: true });
  for (const file of listFiles(from))
    cpSync(join(from, file), join(to, file), { recursive: true, verbatimSymlinks: true });
  const ignored = splitRecords(
    tryGit(from, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']) ?? '',
  );
  for (const entry of [...ignored.map((path) => path.replace(/\/$/, '')), 'node_modules']) {
    if (
      entry.includes('.codedecay') ||
      !existsSync(join(from, entry)) ||
      lstatSync(join(to, entry), { throwIfNoEntry: false })
    )
      continue;
    mkdirSync(dirname(join(to, entry)), { recursive: true });
    symlinkSync(join(from, entry), join(to, entry));
  }
}

/** Turns a link to a folder into a real folder of links to its entries. */
function unlinkFolder(path: string): void {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  const original = realpathSync(path);
  rmSync(path);
  mkdirSync(path);
  for (const name of readdirSync(original)) symlinkSync(join(original, name), join(path, name));
}
