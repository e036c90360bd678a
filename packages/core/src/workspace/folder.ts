import { accessSync, constants } from 'node:fs';
import { delimiter, dirname, join, posix } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import * as z from 'zod';
import { groupBy, lazy, memoize } from '../collections';
import { disk, type FileSource } from './source';
import { ancestorsOf } from '../files/paths';

// `catch` alone would cover an absent field too, but by way of an error, which is slow.
const names = z.record(z.string(), z.string().catch('')).default({}).catch({});

/** Detection has to cope with any `package.json`, so a field of the wrong shape counts as absent. */
const manifestSchema = z.looseObject({
  name: z.string().optional().catch(undefined),
  version: z.string().optional().catch(undefined),
  packageManager: z.string().optional().catch(undefined),
  scripts: names,
  dependencies: names,
  devDependencies: names,
  optionalDependencies: names,
});
export type Manifest = z.output<typeof manifestSchema>;

/** What a project's files say. Everything is read on first use and remembered; nothing is executed. */
export class Folder {
  /** The folder at the top of the workspace. */
  readonly workspace: Folder;
  /** Set on the top folder, it hears of each path before anything reads it. */
  onPath?: (path: string) => void;
  private readonly entries = lazy(() => new Set(this.source.namesIn(this.path())));
  private readonly texts = memoize((file: string) => this.source.read(this.path(file)));
  private readonly values = memoize((file: string): unknown =>
    this.has(file) ? parseJsonc(this.read(file) ?? '') : undefined,
  );
  private readonly parsedManifest = lazy(() => manifestSchema.parse(this.json('package.json') ?? {}));
  private readonly children = memoize(
    (root: string) => new Folder(this.workspaceRoot, this.source, root, this),
  );
  private readonly allFiles = lazy(() => this.source.list(this.workspaceRoot));
  private readonly filesByFolder = lazy(() => {
    const pairs = this.allFiles().flatMap((file) => ancestorsOf(file).map((folder) => ({ folder, file })));
    return groupBy(pairs, ({ folder }) => folder);
  });
  private readonly versions = memoize((name: string): string | undefined => {
    const manifest = this.source.read(this.path(`node_modules/${name}/package.json`));
    if (manifest !== undefined) return String(parseJsonc(manifest)?.version ?? 'unknown');
    // Not `path()`: what else lies in the folders above the workspace is no input.
    const here = join(this.workspaceRoot, this.root);
    return dirname(here) === here ? undefined : this.at(this.relative('..')).installed(name);
  });

  constructor(
    /** Absolute. */
    readonly workspaceRoot: string,
    private readonly source: FileSource = disk,
    /** Relative to the workspace. */
    readonly root = '.',
    workspace?: Folder,
  ) {
    this.workspace = workspace ?? this;
  }

  /** Another folder of the workspace, by its workspace-relative path. */
  at(root: string): Folder {
    return root === '.' ? this.workspace : this.workspace.children(root);
  }

  /** The absolute path of a file in this folder. */
  path(file = '.'): string {
    const path = join(this.workspaceRoot, this.root, file);
    this.workspace.onPath?.(path);
    return path;
  }

  /** The workspace-relative path of a file in this folder. */
  relative(file: string): string {
    return posix.join(this.root, file);
  }

  has(file: string): boolean {
    return file.includes('/') ? this.source.kindOf(this.path(file)) !== undefined : this.entries().has(file);
  }

  isFile(file: string): boolean {
    return this.source.kindOf(this.path(file)) === 'file';
  }

  /** The names directly in this folder that match, sorted. */
  find(pattern: RegExp): string[] {
    return [...this.entries()].filter((name) => pattern.test(name)).sort();
  }

  subfolders(): string[] {
    return this.find(/./).filter((name) => this.source.kindOf(join(this.path(), name)) === 'folder');
  }

  /** All files below this folder that git does not ignore, relative to it. Too slow for graph building. */
  files(): string[] {
    if (this.root === '.') return [...this.workspace.allFiles()];
    const skip = this.root.length + 1;
    return (this.workspace.filesByFolder().get(this.root) ?? []).map(({ file }) => file.slice(skip));
  }

  read(file: string): string | undefined {
    return this.texts(file);
  }

  /** A JSON file that holds an object; comments are allowed. */
  json(file: string): Record<string, unknown> | undefined {
    const value = this.values(file);
    return typeof value === 'object' && value && !Array.isArray(value)
      ? (value as Record<string, unknown>)
      : undefined;
  }

  get manifest(): Manifest {
    return this.parsedManifest();
  }

  /** Whether this is the top of a workspace that has projects below it. */
  get isMonorepoRoot(): boolean {
    return (
      this.root === '.' &&
      ('workspaces' in this.manifest || this.has('pnpm-workspace.yaml') || this.has('nx.json'))
    );
  }

  /** The packages that this folder's own `package.json` asks for. */
  get dependencies(): string[] {
    const { dependencies, devDependencies, optionalDependencies } = this.manifest;
    return Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies });
  }

  /** The version of a package that code in this folder would load. */
  installed(name: string): string | undefined {
    return this.versions(name);
  }

  /** The versions of those of the packages that are installed. */
  installedVersions(packages: string[]): Record<string, string> {
    const versions = packages.map((name) => [name, this.installed(name)]);
    return Object.fromEntries(versions.filter(([, version]) => version));
  }
}

/** Whether a program is on the PATH. */
export function isOnPath(program: string): boolean {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const candidates = (process.env['PATH'] ?? '')
    .split(delimiter)
    .flatMap((folder) => endings.map((ending) => join(folder, program + ending)));
  return candidates.some((path) => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}
