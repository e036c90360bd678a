import { isDocs, languageOf, lazy, memoize, type Folder } from '@codedecay/core';
import { InputReader, shortDigest } from '../trace/inputs';
import { readMemory, writeMemory } from './store';

/** What one suite has made of faults. It holds digests and file names, and none of the user's text. */
export interface Page<Result> {
  /** The files that the runner and its compilers have read, with their digests. */
  settings: Record<string, string>;
  results: Record<string, Result>;
}

interface Stored {
  key: string;
  /** A digest of what the changed code meant. */
  change: string;
  pages: Record<string, Page<unknown>>;
}

export interface MemoryOptions {
  checkId: string;
  /** A digest of all that results depend on and no trace sees, CodeDecay's version included. Without it, nothing is kept. */
  key?: string;
  /** The files that differ from the merge base. */
  changed: string[];
  /** A digest of a changed script that no comment alters. */
  digestOfCode?(file: string, text: string): string;
}

/** What a check keeps for its next run. */
export class Memory {
  private readonly pages: Stored['pages'] = {};
  private readonly reader: InputReader;
  private readonly former = lazy(() => {
    const stored = readMemory<Stored>(this.workspace, this.options.checkId);
    return this.options.key && stored?.key === this.options.key ? stored : undefined;
  });
  private readonly change = lazy(() =>
    shortDigest(
      this.options.changed.map((file) => this.meaningOf(file) ?? this.reader.digestOf(file)).join(),
    ),
  );

  /** For what no trace explains: a digest of every file that git lists, docs apart. */
  readonly wholeDigest = lazy(() => {
    const files = this.workspace.files().filter((file) => !isDocs(file));
    return shortDigest(
      files.map((file) => `${file} ${this.meaningOf(file) ?? this.reader.digestOf(file)}`).join('\n'),
    );
  });

  /** Nothing comes back for a file that is no changed script. */
  readonly meaningOf = memoize((file: string): string | undefined => {
    const { changed, digestOfCode } = this.options;
    const text =
      changed.includes(file) && languageOf(file) === 'javascript' ? this.workspace.read(file) : undefined;
    return text === undefined ? undefined : digestOfCode?.(file, text);
  });

  constructor(
    private readonly workspace: Folder,
    private readonly options: MemoryOptions,
  ) {
    this.reader = new InputReader(workspace.workspaceRoot);
  }

  /** Then it probably has every result. Only the traces can tell for certain. */
  hasSeenTheChange(): boolean {
    return this.former()?.change === this.change();
  }

  /** The results under a name, unless a file that was read for them as a setting has changed. */
  page<Result>(name: string, settings: string[]): Page<Result>['results'] {
    const former = this.former()?.pages[name];
    const holds = Object.entries(former?.settings ?? {}).every(
      ([file, digest]) => this.reader.digestOf(file) === digest,
    );
    const page = (this.pages[name] ??= former && holds ? former : { settings: {}, results: {} });
    for (const file of settings) page.settings[file] = this.reader.digestOf(file);
    return page.results as Page<Result>['results'];
  }

  /** Pages that this run has not asked for are dropped. */
  save(): void {
    const { checkId, key } = this.options;
    if (key && Object.keys(this.pages).length > 0)
      writeMemory(this.workspace, checkId, { key, change: this.change(), pages: this.pages });
  }
}
