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
import { basename, dirname, join } from 'node:path';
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
  unique,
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

/** Large, and read by no test. */
const TOOL_STATE = /(^|\/)\.(codedecay|nx|turbo|cache|next|venv|yarn|stryker-tmp)(\/|$)/;

/**
 * What git ignores is copied too, since tests may need a build or generated code. A link would let them
 * write into the working tree, and Stryker cannot copy one. Only dependencies are linked.
 */
function copyProject(from: string, to: string): void {
  mkdirSync(to, { recursive: true });
  const listed = tryGit(from, [
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
  ]);
  const ignored = splitRecords(listed ?? '').map((path) => path.replace(/\/$/, ''));
  for (const entry of unique([...listFiles(from), ...ignored, 'node_modules'])) {
    const [source, target] = [join(from, entry), join(to, entry)];
    if (TOOL_STATE.test(entry) || !existsSync(source) || lstatSync(target, { throwIfNoEntry: false }))
      continue;
    mkdirSync(dirname(target), { recursive: true });
    if (basename(entry) === 'node_modules') symlinkSync(source, target, 'junction');
    else cpSync(source, target, { recursive: true, verbatimSymlinks: true });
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
