import { languageOf, sha256 } from '@codedecay/core';
import type { ReadText, Scope } from './scope';

/** A changed file of code as it was when the run started. */
export interface Snapshot {
  file: string;
  project: string;
  digest: string;
}

export function takeSnapshots({ files, textOf }: Scope): Snapshot[] {
  return files
    .filter(({ file, kind }) => kind === 'source' || (kind === 'test' && languageOf(file)))
    .map(({ file, project }) => ({ file, project, digest: sha256(textOf(file) ?? '') }));
}

export function editedSince(snapshots: Snapshot[], textOf: ReadText): string[] {
  return snapshots
    .filter(({ file, digest }) => sha256(textOf(file) ?? '') !== digest)
    .map(({ file }) => file);
}
