import { fileKindOf, ownerFinder, splitLines } from '@codedecay/core';
import type { Workspace } from '../workspace/workspace';
import { generatedFiles } from './generated';
import { readMeanings, type Meanings } from './meaning';
import { baseReader, checkoutReader } from './read';
import { roleFinder } from './roles';
import { createScope, type Change, type History } from './scope';

/** A change with each file's role, and with what it means. */
export interface Understood {
  change: Change;
  scope: History;
  meanings: Meanings;
}

/** Adds to git's account of a change what only the files themselves can tell. */
export function understand({ root, folder, projects, config }: Workspace, fromGit: Change): Understood {
  const [textOf, textAtBase] = [checkoutReader(root), baseReader(root, fromGit)];
  const scopeOf = (change: Change) => ({
    ...createScope(change, projects, config.gate, textOf),
    textAtBase,
  });
  const ownerOf = ownerFinder(projects);
  const rootOf = (file: string) => ownerOf(file)?.root ?? '.';
  const findRole = roleFinder(folder, rootOf);

  const placed = fromGit.files.flatMap((own): Change['files'] => {
    const { file, previous, status } = own;
    const role =
      status === 'deleted' && fileKindOf(file, rootOf(file)) === 'test' ? undefined : findRole(file);
    const isSource = role ? role.role === 'source' : fileKindOf(file, rootOf(file)) === 'source';
    if (!previous || !isSource || fileKindOf(previous, rootOf(previous)) === 'source')
      return [{ ...own, role }];
    // Code that comes from the tests has never been judged.
    const hunks = [{ line: 1, added: splitLines(textOf(file) ?? '').length, removed: [] }];
    return [
      { file: previous, status: 'deleted', hunks: [], modifiedMs: 0 },
      { ...own, role, status: 'added', previous: undefined, hunks },
    ];
  });
  const { kindOf } = scopeOf({ ...fromGit, files: placed });
  const generated = generatedFiles(folder, fromGit, (file) => kindOf(file) === 'source');
  const meanings = readMeanings(scopeOf({ ...fromGit, files: placed, generated }));
  const files = placed.map((own) => ({ ...own, meaning: meanings.of(own.file) }));
  const change = { ...fromGit, files, generated };
  return { change, scope: scopeOf(change), meanings };
}
