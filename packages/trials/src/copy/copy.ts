import * as fs from 'node:fs';
import { basename, dirname, join, posix, relative, sep } from 'node:path';
import { hasCode, relativeInside, unique } from '@codedecay/core';
import {
  entriesIn,
  entryAt,
  folderOf,
  withEntry,
  type Difference,
  type Entry,
  type FolderEntry,
} from './tree';
import { homeTree } from './home';
import { remove } from './places';
import { repositoryOf } from './repository';
import { isToolState, workspaceTree } from './workspace-tree';

/** Other content for some files, by workspace-relative path. `null` removes a file. */
export type Overlay = Record<string, string | Uint8Array | null>;

/** What every copy of a workspace starts as: that workspace, a home folder and a temporary folder. */
export function startOf(root: string, linksLarge = true): FolderEntry {
  const workspace = withEntry(workspaceTree(root, linksLarge), ['.git'], repositoryOf(root));
  return folderOf([
    [
      'work',
      folderOf([
        [basename(root), workspace],
        ['node_modules', packagesAbove(root)],
      ]),
    ],
    ['home', homeTree()],
    ['tmp', folderOf()],
  ]);
}

/** A stand-in for the workspace, in which wrong code may run, and which is then put back as it was. */
export class Copy {
  readonly root: string;
  readonly home: string;
  readonly tmp: string;
  private base: FolderEntry;
  private wanted: FolderEntry;
  /** What it goes back to, while it keeps something for now. */
  private lasting?: FolderEntry;
  private shelved = 0;
  private overlay: Overlay = {};
  /** What each path was made from, and how it looked then. */
  private readonly made = new Map<string, { entry: Entry; stamp: string }>();
  private lastWrittenMs = 0;
  /** Folders that a warm runner fills as it goes. */
  private spared: string[] = [];

  constructor(
    readonly place: string,
    readonly original: string,
    private start: FolderEntry,
  ) {
    this.root = join(place, 'work', basename(original));
    this.home = join(place, 'home');
    this.tmp = join(place, 'tmp');
    this.base = this.wanted = start;
  }

  /** Gives it this overlay in place of the last. It returns the files that now differ from before. */
  lay(overlay: Overlay): string[] {
    const files = unique([...Object.keys(this.overlay), ...Object.keys(overlay)]).filter(
      (file) => overlay[file] !== this.overlay[file],
    );
    const paths = files.map((file) => join(this.root, file));
    for (const file of files) {
      const [content, path] = [overlay[file], this.segmentsOf(join(this.root, file))];
      const bytes = typeof content === 'string' ? Buffer.from(content) : content;
      const entry =
        bytes === undefined ? entryAt(this.base, path) : bytes && ({ kind: 'bytes', bytes } as const);
      this.wanted = withEntry(this.wanted, path, entry ?? undefined);
    }
    this.overlay = overlay;
    this.reset(paths);
    return paths;
  }

  /** Undoes what has been done to these absolute paths, or to any. */
  reset(paths?: string[]): void {
    for (const top of this.topsOf(paths)) this.restore(join(this.place, ...top), entryAt(this.wanted, top));
  }

  /** Makes what has been done to these paths, or to any, part of each trial's start until `dropKept`. */
  keepForNow(paths?: string[]): void {
    this.lasting ??= this.wanted;
    this.keep(paths);
  }

  dropKept(): void {
    [this.wanted, this.lasting] = [this.lasting ?? this.wanted, undefined];
    this.reset();
  }

  /**
   * Makes what it now holds the start of each trial: a warm runner's build steps and global set-up run once. No
   * reset touches the `spared` folders.
   */
  keepAsIs(spared: string[] = []): void {
    this.spared = spared.map((folder) => join(folder, sep));
    this.keep();
    this.base = Object.keys(this.overlay)
      .map((file) => this.segmentsOf(join(this.root, file)))
      .reduce((tree, path) => withEntry(tree, path, entryAt(this.start, path)), this.wanted);
  }

  /** The files of its workspace that have been written or deleted since they were laid. */
  *changes(folder = ''): Generator<[file: string, content: Buffer | null]> {
    const parent = join(this.root, folder);
    const wanted = entryAt(this.wanted, this.segmentsOf(parent));
    const entries = entriesIn(wanted);
    const names = statsOf(parent)?.isDirectory() ? fs.readdirSync(parent) : [];
    for (const name of new Set([...names, ...entries.keys()])) {
      const [file, path, entry] = [posix.join(folder, name), join(parent, name), entries.get(name)];
      const stats = statsOf(path);
      if (isToolState(name, folder) || (stats && this.isAsMade(path, entry, stats))) continue;
      if (stats ? stats.isDirectory() : entry?.kind === 'folder') yield* this.changes(file);
      else if (!stats || stats.isFile()) yield [file, stats ? fs.readFileSync(path) : null];
    }
  }

  /** Takes over what has changed in the workspace, and drops its overlay. It returns the paths that now differ. */
  follow(start: FolderEntry, differences: Difference[]): string[] {
    const laid = this.lay({});
    const apply = (tree: FolderEntry) =>
      differences.reduce((all, { path, after }) => withEntry(all, path, after), tree);
    [this.start, this.base, this.wanted] = [start, apply(this.base), apply(this.wanted)];
    const paths = differences.map(({ path }) => join(this.place, ...path));
    this.reset(paths);
    return [...laid, ...paths];
  }

  /** Makes it the workspace again, with no overlay and nothing kept. */
  startOver(): void {
    this.base = this.wanted = this.start;
    this.lasting = undefined;
    this.spared = [];
    this.overlay = {};
    this.reset();
  }

  /** For each path, the first part of it that is not a folder as wanted. */
  private *topsOf(paths = [...this.start.entries.keys()].map((name) => join(this.place, name))) {
    for (const segments of unique(paths).map((path) => this.segmentsOf(path))) {
      const isSound = (depth: number) =>
        entryAt(this.wanted, segments.slice(0, depth))?.kind === 'folder' &&
        statsOf(join(this.place, ...segments.slice(0, depth)))?.isDirectory();
      let depth = 1;
      while (depth < segments.length && isSound(depth)) depth++;
      if (this.start.entries.has(segments[0] ?? '')) yield segments.slice(0, depth);
    }
  }

  private keep(paths?: string[]): void {
    fs.mkdirSync(join(this.place, 'kept'), { recursive: true });
    for (const top of this.topsOf(paths)) {
      const entry = this.shelve(join(this.place, ...top), entryAt(this.wanted, top));
      this.wanted = withEntry(this.wanted, top, entry);
    }
  }

  /** What a path is now, in a form from which it can be made again. */
  private shelve(path: string, wanted?: Entry): Entry | undefined {
    const stats = statsOf(path);
    if (!stats || this.isAsMade(path, wanted, stats)) return stats && wanted;
    if (stats.isDirectory()) {
      return folderOf(
        fs.readdirSync(path).map((name) => [name, this.shelve(join(path, name), entryAt(wanted, [name]))]),
      );
    }
    const from = join(this.place, 'kept', String(this.shelved++));
    if (stats.isFile()) copyFile(path, from);
    const entry: Entry = stats.isSymbolicLink()
      ? { kind: 'link', to: fs.readlinkSync(path) }
      : { kind: 'file', from };
    this.made.set(path, { entry, stamp: stampOf(stats) });
    return entry;
  }

  private segmentsOf(path: string): string[] {
    return relativeInside(this.place, path)?.split('/') ?? [];
  }

  private isAsMade(path: string, wanted: Entry | undefined, stats: fs.Stats): boolean {
    const made = this.made.get(path);
    return made !== undefined && made.entry === wanted && made.stamp === stampOf(stats);
  }

  private restore(path: string, wanted?: Entry): void {
    if (this.spared.some((folder) => (path + sep).startsWith(folder))) return;
    const stats = statsOf(path);
    const holdsSpared = () => this.spared.some((folder) => folder.startsWith(path + sep));
    if (stats?.isDirectory() && (wanted?.kind === 'folder' || holdsSpared())) {
      const entries = entriesIn(wanted);
      if ((stats.mode & 0o700) !== 0o700) fs.chmodSync(path, 0o755);
      for (const name of new Set([...fs.readdirSync(path), ...entries.keys()]))
        this.restore(path + sep + name, entries.get(name));
    } else if (!stats || !this.isAsMade(path, wanted, stats)) {
      if (stats) remove(path);
      if (wanted) this.create(path, wanted);
    }
  }

  private create(path: string, entry: Entry): void {
    if (entry.kind === 'folder') {
      fs.mkdirSync(path);
      return entry.entries.forEach((inner, name) => this.create(path + sep + name, inner));
    }
    if (entry.kind === 'file') copyFile(entry.from, path);
    else if (entry.kind === 'bytes') this.write(path, entry.bytes);
    else link(entry.kind === 'link' ? entry.to : join(this.root, entry.to), path);
    const stats = statsOf(path);
    if (stats) this.made.set(path, { entry, stamp: stampOf(stats) });
  }

  /** Compilers tell the versions of a file apart by their time, so no two get the same. */
  private write(path: string, bytes: Uint8Array): void {
    const mode = statsOf(join(this.original, relative(this.root, path)))?.mode;
    fs.writeFileSync(path, bytes, { mode });
    const time = new Date((this.lastWrittenMs = Math.max(Date.now(), this.lastWrittenMs + 2)));
    fs.utimesSync(path, time, time);
  }
}

function statsOf(path: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, 'ENOTDIR')) return undefined;
    throw error;
  }
}

function stampOf({ ino, size, mode, mtimeMs, ctimeMs }: fs.Stats): string {
  return `${ino} ${size} ${mode} ${mtimeMs} ${ctimeMs}`;
}

/** With its time, which is part of some compilers' cache keys. A file that has gone meanwhile stays absent. */
function copyFile(from: string, to: string): void {
  try {
    const { atime, mtime } = fs.statSync(from);
    fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
    fs.utimesSync(to, atime, mtime);
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'EACCES')) throw error;
  }
}

/** Windows lets anyone link a folder, but not a file. */
function link(target: string, path: string): void {
  const isCopied = process.platform === 'win32' && statsOf(target)?.isFile();
  if (isCopied) copyFile(target, path);
  else fs.symlinkSync(target, path, 'junction');
}

/** A workspace in a subfolder may load packages that are installed above it. */
function packagesAbove(folder: string): Entry | undefined {
  const to = join(dirname(folder), 'node_modules');
  if (fs.existsSync(to)) return { kind: 'link', to };
  return dirname(folder) === folder ? undefined : packagesAbove(dirname(folder));
}
