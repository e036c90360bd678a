import { posix } from 'node:path';
import {
  fileAtCommit,
  fileKindOf,
  git,
  isUnder,
  languageOf,
  owns,
  referencedFiles,
  type BaseFile,
  type Check,
  type Folder,
} from '@codedecay/core';
import { parse } from 'jsonc-parser';
import type { ChangedFile, Scope } from '../scope';
import { onlyAddsTests } from './additions';

const RUNNER_CONFIG = /(^|\/)(jest|vite|vitest)[.-][^/]*\.([cm]?[jt]s|json)$/;

/**
 * The files to put back so that the project has the merge base's tests, or nothing where the change
 * cannot have weakened them.
 */
export function baseFilesOf(check: Check, scope: Scope, workspace: Folder): BaseFile[] | undefined {
  const { base } = scope;
  if (!base || scope.files.every(({ kind, previous }) => kind === 'source' && !previous)) return undefined;
  const isTest = (file: string) => fileKindOf(file, owns(check, file) ? check.root : '.') === 'test';
  const named = referencedFiles(
    workspace,
    check.suites.flatMap(({ configFile = 'package.json' }) =>
      configFile.endsWith('package.json') ? [] : [configFile],
    ),
  );
  const isConfig = (file: string) =>
    (RUNNER_CONFIG.test(file) && scope.kindOf(file) !== 'source') ||
    (named.includes(file) && scope.kindOf(file) === 'other' && languageOf(file) !== undefined);
  const isRead = (file: string) => owns(check, file) || check.inputs.some((input) => isUnder(input, file));

  const edits = scope.files.filter((change) =>
    change.file === posix.join(check.root, 'package.json')
      ? changesTestSetup(change, scope, workspace.workspaceRoot)
      : [change.file, change.previous].some(
          (file) => file && isRead(file) && (isTest(file) || isConfig(file)),
        ),
  );
  if (
    !edits.some(
      (change) =>
        mayWeaken(change, scope, workspace.workspaceRoot) ||
        (change.status === 'added' && isConfig(change.file)),
    )
  )
    return undefined;

  const blobOf = (file: string) => git(workspace.workspaceRoot, ['rev-parse', `${base}:./${file}`]).trim();
  return edits
    .flatMap(({ file, status, previous }) =>
      previous
        ? [{ file }, { file: previous, blob: blobOf(previous) }]
        : [{ file, blob: status === 'added' ? undefined : blobOf(file) }],
    )
    .filter(({ file }) => isRead(file) && scope.kindOf(file) !== 'source');
}

/** Whether a change to a test file may make the tests prove less than they did. */
export function mayWeaken({ file, status, hunks }: ChangedFile, scope: Scope, root: string): boolean {
  // A new manual mock replaces a module for the old tests too.
  if (status === 'added') return file.includes('__mocks__/');
  if (status !== 'modified') return status !== 'submodule';
  if (file.endsWith('.snap')) return hunks.some(({ removed }) => removed.length > 0);
  return (
    languageOf(file) !== 'javascript' ||
    !onlyAddsTests(file, textAtBase(file, scope, root), scope.textOf(file) ?? '')
  );
}

function changesTestSetup({ file, status }: ChangedFile, scope: Scope, root: string): boolean {
  const setupIn = (text = '') => JSON.stringify([parse(text)?.jest, parse(text)?.scripts?.test]);
  return status === 'modified' && setupIn(textAtBase(file, scope, root)) !== setupIn(scope.textOf(file));
}

export function textAtBase(file: string, { base = 'HEAD' }: Scope, root: string): string {
  return new TextDecoder().decode(fileAtCommit(root, base, file));
}
