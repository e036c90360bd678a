import {
  fileAtCommit,
  languageOf,
  ownerOfSnapshot,
  sha256,
  Tokens,
  unique,
  unlessRefused,
  type Folder,
} from '@codedecay/core';
import { onlyAddsTests } from '../../change/additions';
import { spellingOf } from '../../change/meaning/text';
import type { FileState } from './store';

/** How a file differs from the remembered run's. An `extended` one has only gained whole tests. */
export type Edit = 'added' | 'removed' | 'extended' | 'changed';

export const shortDigest = (content: string | Uint8Array) => sha256(content).slice(0, 20);

/** The files that differ in more than comments. A snapshot's change counts as its test file's. */
export function editsSince(then: FileState, now: FileState, workspace: Folder): Map<string, Edit> {
  function textThen(file: string): string | undefined {
    const { base, texts, digests } = then;
    const bytes =
      texts[file] === undefined && base
        ? unlessRefused(() => fileAtCommit(workspace.workspaceRoot, base, file))
        : undefined;
    return bytes && shortDigest(bytes) === digests[file] ? new TextDecoder().decode(bytes) : texts[file];
  }

  function editOf(file: string): Edit | undefined {
    if (!(file in then.digests)) return 'added';
    if (!(file in now.digests)) return 'removed';
    const [before, after] = [isCompared(file) ? textThen(file) : undefined, workspace.read(file) ?? ''];
    if (before === undefined) return 'changed';
    if (file.endsWith('.snap'))
      return before.split(/^(?=exports\[)/m).every((one) => after.includes(one.trimEnd()))
        ? 'extended'
        : 'changed';
    if (languageOf(file) === 'component') return 'changed';
    if (languageOf(file) !== 'javascript')
      return spellingOf(file, before) === spellingOf(file, after) ? undefined : 'changed';
    if (new Tokens(file, before).digest === new Tokens(file, after).digest) return undefined;
    return onlyAddsTests(file, before, after) ? 'extended' : 'changed';
  }

  const edits = new Map<string, Edit>();
  for (const file of unique([...Object.keys(then.digests), ...Object.keys(now.digests)])) {
    const edit = then.digests[file] === now.digests[file] ? undefined : editOf(file);
    const owner = ownerOfSnapshot(file);
    const asOwners = edit === 'added' ? 'extended' : edit === 'removed' ? 'changed' : edit;
    if (edit && asOwners && edits.get(owner) !== 'changed' && edits.get(owner) !== 'removed')
      edits.set(owner, owner === file ? edit : asOwners);
  }
  return edits;
}

export function isCompared(file: string): boolean {
  return languageOf(file) !== undefined || file.endsWith('.snap');
}
