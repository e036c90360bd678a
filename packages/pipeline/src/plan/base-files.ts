import { posix } from 'node:path';
import { fileKindOf, git, isUnder, languageOf, owns, referencedFiles } from '@codedecay/core';
import type { BaseFile, Check, Folder } from '@codedecay/core';
import { parse } from 'jsonc-parser';
import { onlyTests, withOldTests } from '../change/in-source-tests';
import type { ChangedFile, History } from '../change/scope';
import { compareTests, keptBy, mayWeaken } from '../change/test-edits';

type BlobFinder = (file: string) => string;

/** A config that the change deletes or replaces is no suite's any more. */
const FORMER_CONFIG = /(^|\/)((jest|vite|vitest)[.-][^/]*\.([cm]?[jt]s|json)|\.mocharc\.\w+)$/;

/**
 * The files to put back so that the project has the merge base's tests, or nothing where the change
 * cannot have weakened them.
 */
export function baseFilesOf(check: Check, scope: History, workspace: Folder): BaseFile[] | undefined {
  const { base } = scope;
  if (!base) return undefined;
  const blobOf = (file: string) => git(workspace.workspaceRoot, ['rev-parse', `${base}:./${file}`]).trim();
  const files = [...testFilesOf(check, scope, workspace, blobOf), ...sourceFilesOf(check, scope, blobOf)];
  return files.length > 0 ? files : undefined;
}

/** The source files whose in-source tests may have got weaker. */
function sourceFilesOf(check: Check, scope: History, blobOf: BlobFinder): BaseFile[] {
  if (!check.suites.some(({ runner }) => runner === 'vitest')) return [];
  return scope.filesOf(check.project).flatMap(({ file, previous = file, kind, status }) => {
    if (kind !== 'source' || !owns(check, file) || status === 'added' || status === 'deleted') return [];
    if (languageOf(file) !== 'javascript') return [];
    const [before, today] = [scope.textAtBase(previous), scope.textOf(file) ?? ''];
    if (!onlyTests(file, before).trim()) return [];
    const [old, now] = [onlyTests(file, withOldTests(file, before, today)), onlyTests(file, today)];
    const edit = compareTests(file, old, now);
    return edit.onlyAdds ? [] : { file, blob: blobOf(previous), isSource: true, ...keptBy(edit) };
  });
}

function testFilesOf(check: Check, scope: History, workspace: Folder, blobOf: BlobFinder): BaseFile[] {
  if (scope.files.every(({ kind, previous }) => kind === 'source' && !previous)) return [];
  const manifest = posix.join(check.root, 'package.json');
  const isTest = (file: string) =>
    scope.kindOf(file) === 'excluded'
      ? fileKindOf(file, check.root) === 'test'
      : scope.kindOf(file) === 'test';
  const configs = check.suites.flatMap(({ configFile }) =>
    configFile && configFile !== manifest ? [configFile] : [],
  );
  const named = referencedFiles(workspace, configs);
  const isConfig = (file: string) =>
    file === manifest ||
    (FORMER_CONFIG.test(file) && scope.kindOf(file) !== 'source') ||
    (named.includes(file) && scope.kindOf(file) === 'other' && languageOf(file) !== undefined);
  const isRead = (file: string) => owns(check, file) || check.inputs.some((input) => isUnder(input, file));

  const edits = scope.files.filter((change) =>
    change.file === manifest
      ? changesTestSetup(change, check, scope)
      : [change.file, change.previous].some(
          (file) => file && isRead(file) && (isTest(file) || isConfig(file)),
        ),
  );
  if (
    !edits.some((change) => mayWeaken(change, scope) || (change.status === 'added' && isConfig(change.file)))
  )
    return [];

  return edits
    .flatMap(({ file, status, previous }) =>
      previous
        ? [{ file }, { file: previous, blob: blobOf(previous) }]
        : [{ file, blob: status === 'added' ? undefined : blobOf(file) }],
    )
    .filter(({ file }) => isRead(file) && scope.kindOf(file) !== 'source')
    .map((baseFile) => ({
      ...baseFile,
      isConfig: isConfig(baseFile.file),
      ...expectationsIn(baseFile.file, edits, scope),
    }));
}

function expectationsIn(file: string, edits: ChangedFile[], scope: History): Partial<BaseFile> {
  const change = edits.find((one) => (one.previous ?? one.file) === file);
  // A file's new name is only cleared away.
  if (!change) return { keepsExpectations: true };
  if (scope.kindOf(file) !== 'test') return {};
  if (change.status === 'modified' && languageOf(file))
    return keptBy(compareTests(file, scope.textAtBase(file), scope.textOf(file) ?? ''));
  return mayWeaken(change, scope) ? {} : { keepsExpectations: true };
}

/** A manifest holds a suite's script, and may hold its runner's settings under the runner's name. */
function changesTestSetup({ file, status }: ChangedFile, { suites }: Check, scope: History): boolean {
  const setupIn = (text = '') => {
    const manifest = parse(text) ?? {};
    const scripts = ['test', ...suites.map(({ name }) => name)].map((name) => manifest.scripts?.[name]);
    return JSON.stringify([scripts, suites.map(({ runner }) => manifest[runner])]);
  };
  return status === 'modified' && setupIn(scope.textAtBase(file)) !== setupIn(scope.textOf(file));
}
