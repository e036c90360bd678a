import { readFileSync } from 'node:fs';
import type { Kept } from '@codedecay/adapters';
import { lazy, memoize, sha256, type CheckKey, type Folder } from '@codedecay/core';
import type { TestLoads } from '../test-loads';
import { editsSince, isCompared, shortDigest, type Edit } from './edits';
import { readMemory, writeMemory, type FileState, type Stored } from './store';

const LONGEST_TEXT = 500_000;

export interface Surroundings {
  workspace: Folder;
  /** All files that the check's tests may read. */
  files(): string[];
  loads(): TestLoads;
  base?: string;
  /** The files that differ from the base's. */
  changed: string[];
}

/** What a check keeps for its next run, which gets back only what no edit since can have changed. */
export class Memory {
  private readonly records: Stored['records'] = {};

  private readonly state = lazy((): FileState => {
    const { workspace, files, base, changed } = this.around;
    const present = files().filter((file) => workspace.isFile(file));
    const texts = changed.filter(isCompared).map((file) => [file, workspace.read(file)] as const);
    return {
      digests: Object.fromEntries(
        present.map((file) => [file, shortDigest(readFileSync(workspace.path(file)))]),
      ),
      base,
      texts: Object.fromEntries(
        texts.flatMap(([file, text]) =>
          text !== undefined && text.length <= LONGEST_TEXT ? [[file, text]] : [],
        ),
      ),
    };
  });

  private readonly former = lazy(() => {
    const { workspace, loads } = this.around;
    const [now, stored] = [this.state(), readMemory(workspace, this.key.check.id)];
    if (!this.key.check.cache || stored?.settings !== this.settings) return undefined;
    return { records: stored.records, holds: holdsAfter(editsSince(stored.files, now, workspace), loads) };
  });

  constructor(
    private readonly key: CheckKey,
    private readonly around: Surroundings,
  ) {}

  record(name: string): Stored['records'][string] {
    const { records = {}, holds } = this.former() ?? {};
    return (this.records[name] ??= Object.fromEntries(
      Object.entries(records[name] ?? {}).filter(([, kept]) => holds?.(kept)),
    ));
  }

  /** Records that this run has not asked for are dropped. */
  save(): void {
    if (Object.keys(this.records).length === 0) return;
    writeMemory(this.around.workspace, this.key.check.id, {
      settings: this.settings,
      files: this.state(),
      records: this.records,
    });
  }

  /** The key, less what differs from push to push and is compared file by file. */
  private get settings(): string {
    const { focus, edits, baseFiles, bridges, shared, creditors, ...rest } = this.key;
    return sha256(JSON.stringify([rest, creditors?.checks, creditors?.inputs]));
  }
}

function holdsAfter(edits: Map<string, Edit>, loadsOf: () => TestLoads): (kept: Kept<unknown>) => boolean {
  if (edits.size === 0) return () => true;
  const loads = loadsOf();
  const all = [...edits.keys()];
  const isGone = (file: string) => edits.get(file) === 'removed' && !loads.isTest(file);
  if (all.some((file) => isGone(file) || loads.reachesAll(file))) return () => false;

  const isAddition = (file: string) =>
    loads.isTestCode(file) && ['added', 'extended'].includes(edits.get(file) ?? '');
  const beyondAdditions = all.filter((file) => !isAddition(file));
  const isEdited = memoize((test: string) =>
    beyondAdditions.some((file) => file === test || loads.mayLoad(test, file)),
  );
  const editedTests = lazy(() =>
    loads.testFiles().filter((test) => all.some((file) => file === test || loads.mayLoad(test, file))),
  );
  const isNewlyReached = memoize((file: string) => editedTests().some((test) => loads.mayLoad(test, file)));

  return ({ file, restsOn, testFiles, isUntraced }) => {
    if (edits.has(file)) return false;
    if (restsOn === 'file') return true;
    const areKept = testFiles && !isUntraced ? !testFiles.some(isEdited) : beyondAdditions.length === 0;
    return areKept && (restsOn === 'old tests' || !(isUntraced || isNewlyReached(file)));
  };
}
