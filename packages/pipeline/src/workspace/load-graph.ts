import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import {
  groupBy,
  isScript,
  isUnder,
  lazy,
  looksLikeUnitTest,
  memoize,
  relativeInside,
} from '@codedecay/core';
import type { Folder, Project } from '@codedecay/core';
import { createPathsMatcher, getTsconfig } from 'get-tsconfig';
import { dependencyFinder } from './graph';

const STRING =
  /(\b(?:from|import|require\w*|import(?:Actual|Mock)|(?:do|un)?[mM]ock\w*)\s*\(?\s*)?(["'`])([^"'`\s]{1,300})\2/g;
const CODE_PATH = /\.([cm]?[jt]sx?|vue|svelte)$/;
/** Ways to get at a file that no string names. */
const COMPUTES =
  /\b(import|require(Actual)?|importActual)\s*\(\s*([^"'\s)]|["'][^"']*["']\s*[^\s),])|import\.meta\.(glob|resolve)|require\.(context|resolve)|\b(readFile|readdir|opendir|createReadStream|glob|copyFile|cp|exists)(Sync)?\s*\(|\b(child_process|worker_threads|execa|node:vm|createRequire)\b/;
const NAMES_PATHS = /\b__(dir|file)name\b|import\.meta\.(url|dirname|filename)|process\.cwd/;
const TEST_LIBRARY = /^(vitest|@jest\/globals|chai|expect)$/;

const packageOf = (specifier: string) => /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? '';

interface Loads {
  files: string[];
  /** The roots of workspace packages that it imports by name. */
  roots: string[];
  computes: boolean;
  namesPaths: boolean;
  usesPackages: boolean;
}

/** All that a script may load. */
export interface Closure {
  files: Set<string>;
  /** Whether an import leads to the file, by its path or by its package. */
  imports(file: string): boolean;
  mayLoad(file: string): boolean;
}

/** Tells from their text what scripts load. It errs towards too much, so it may only ever save work. */
export class LoadGraph {
  private readonly byStem = lazy(() =>
    groupBy(this.workspace.files(), (file) => file.replace(/(?<=[^/])\.[^/]*$/, '')),
  );
  private readonly rootsByPackage = lazy(() => {
    const dependenciesOf = dependencyFinder(this.projects);
    const rootsOf = (names: Set<string>) =>
      this.projects.filter(({ name }) => names.has(name)).map(({ root }) => root);
    return new Map(
      this.projects.map(({ name, root }) => [
        this.workspace.at(root).manifest.name,
        lazy(() => rootsOf(dependenciesOf(name).add(name))),
      ]),
    );
  });

  private readonly aliasesIn = memoize((folder: string) => {
    try {
      const config = getTsconfig(this.workspace.path(folder));
      return config && createPathsMatcher(config);
    } catch {
      // Its aliases then lead nowhere, and so count as leading anywhere.
      return undefined;
    }
  });

  readonly closureOf = memoize((start: string): Closure => {
    const files = new Set([start]);
    for (const file of files) this.loadsOf(file).files.forEach((next) => files.add(next));
    const all = [...files].map(this.loadsOf);
    const some = (key: 'computes' | 'namesPaths' | 'usesPackages') => all.some((loads) => loads[key]);
    // A library may load whatever lies at a path that it is given.
    const isOpen = some('computes') || (some('namesPaths') && some('usesPackages'));
    const roots = all.flatMap((loads) => loads.roots);
    const imports = (file: string) => files.has(file) || roots.some((root) => isUnder(root, file));
    return { files, imports, mayLoad: (file) => isOpen || imports(file) };
  });

  private readonly loadsOf = memoize((file: string): Loads => {
    const text = (isScript(file) && this.workspace.read(file)) || '';
    const folder = posix.dirname(file);
    const loads: Loads = {
      files: [],
      roots: [],
      computes: COMPUTES.test(text),
      namesPaths: NAMES_PATHS.test(text),
      usesPackages: false,
    };
    for (const [, keyword, , string = ''] of text.matchAll(STRING)) {
      const path = string.replace(/^<rootDir>/, '.').replace(/\?.*/, '');
      if (/^\.\.?(\/|$)/.test(path) || (!keyword && CODE_PATH.test(path))) {
        const found = this.filesAt(posix.join(folder, path));
        loads.files.push(...found);
        loads.computes ||= found.length === 0 && (keyword !== undefined || CODE_PATH.test(path));
      } else if (keyword && !isBuiltin(path)) this.addPackage(loads, path, folder);
    }
    return loads;
  });

  constructor(
    private readonly workspace: Folder,
    private readonly projects: Project[],
  ) {}

  /** Whether a file belongs to the workspace package that a specifier names, or to one that it depends on. */
  isInPackage(specifier: string, file: string): boolean {
    const roots = this.rootsByPackage().get(packageOf(specifier))?.() ?? [];
    return roots.some((root) => isUnder(root, file));
  }

  private addPackage(loads: Loads, specifier: string, folder: string): void {
    const name = packageOf(specifier);
    const aliased = (this.aliasesIn(folder)?.(specifier) ?? []).flatMap((path) =>
      this.filesAt(relativeInside(this.workspace.workspaceRoot, path) ?? ''),
    );
    const roots = this.rootsByPackage().get(name)?.();
    loads.files.push(...aliased);
    loads.roots.push(...(roots ?? []));
    if (aliased.length > 0 || roots) return;
    loads.computes ||= !this.workspace.at(folder).installed(name) || name === this.workspace.manifest.name;
    loads.usesPackages ||= !TEST_LIBRARY.test(name);
  }

  /** A runner may try any ending, such as `.native.ts`, and TypeScript writes `.js` for `.ts`. */
  private filesAt(given: string): string[] {
    const path = given.replace(/\/$/, '');
    const start = path.replace(CODE_PATH, '');
    return [start, posix.join(path, 'index')].flatMap((base) =>
      (this.byStem().get(base.replace(/(?<=[^/])\.[^/]*$/, '')) ?? []).filter(
        (file) =>
          file === path ||
          (file.startsWith(`${base}.`) && (!looksLikeUnitTest(file) || file.replace(CODE_PATH, '') === base)),
      ),
    );
  }
}
