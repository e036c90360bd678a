import { readFileSync, statSync } from 'node:fs';
import {
  addedLines,
  firstLine,
  lazy,
  memoize,
  outlineOf,
  runCommand,
  sha256,
  toRanges,
  unique,
  VERSION,
} from '@codedecay/core';
import type { Check, CheckKey, Focus } from '@codedecay/core';
import { globSync } from 'tinyglobby';
import { environmentOf } from './environment';
import { baseFilesOf } from './base-files';
import { REPLAY } from './replay';
import type { Scope } from '../change/scope';
import type { History } from '../change/test-edits';
import { sharedFileMatcher } from '../workspace/unowned';
import { readsSharedFiles } from './due';
import type { Workspace } from '../workspace/workspace';

const VERSION_TIMEOUT_MS = 60_000;

export function digestOf(key: CheckKey): string {
  return sha256(JSON.stringify(key));
}

/** The changed lines of code in a check's own source. A comment or a type gives mutation nothing to do. */
function focusOf(check: Check, scope: Scope): Focus | undefined {
  if (!check.focused || scope.kind === 'all') return undefined;
  const entries = scope
    .filesOf(check.project)
    .filter(({ kind }) => kind === 'source')
    .map((change) => {
      const { code } = outlineOf(change.file, scope.textOf(change.file) ?? '');
      const lines = addedLines(change).filter((line) => code.has(line));
      return [change.file, toRanges(lines, (line) => !code.has(line))] as const;
    });
  return Object.fromEntries(entries.filter(([, ranges]) => ranges.length > 0));
}

/** Makes the keys of one run, asking each program for its version once and reading each input once. */
export function createKeyMaker(
  { root, folder, projects, config: { safety } }: Workspace,
  scope: History,
): (check: Check) => Promise<CheckKey> {
  const programVersion = memoize(async (command: string) => {
    const { status, stdout } = await runCommand(command, {
      workspaceRoot: root,
      cwd: root,
      safety,
      timeoutMs: VERSION_TIMEOUT_MS,
    });
    return status === 'passed'
      ? { version: /\d+\.\d+[\w.+-]*/.exec(stdout)?.[0] ?? firstLine(stdout), digest: sha256(stdout) }
      : undefined;
  });
  const fileDigest = memoize((file: string) => sha256(readFileSync(folder.path(file))));
  const inputsDigest = memoize((globs: string) => {
    const patterns = globs.split('\n').filter(Boolean);
    const isFile = (pattern: string) => statSync(folder.path(pattern), { throwIfNoEntry: false })?.isFile();
    const wild = patterns.filter((pattern) => !isFile(pattern));
    const matched =
      wild.length > 0
        ? globSync(wild, {
            cwd: root,
            dot: true,
            ignore: ['**/node_modules', '.git', '.nx', '**/.codedecay/local'],
          })
        : [];
    return sha256(
      [...patterns.filter(isFile), ...matched]
        .sort()
        .map((file) => `${file} ${fileDigest(file)}`)
        .join('\n'),
    );
  });

  const sharedDigest = lazy(() => {
    const files = folder.files().filter(sharedFileMatcher(projects));
    return sha256(
      files
        .filter((file) => folder.isFile(file))
        .map((file) => `${file} ${fileDigest(file)}`)
        .join('\n'),
    );
  });

  // A task runner hashes the lockfile, but after a pull or a switch of branch, something else may be installed.
  const installedDigest = memoize((root: string) => {
    const { dependencies, devDependencies } = folder.at(root).manifest;
    const names = Object.keys({ ...dependencies, ...devDependencies });
    return sha256(JSON.stringify(folder.at(root).installedVersions(names)));
  });

  return async (planned) => {
    const { thresholds, ...check } = planned;
    const program = check.versionCommand && (await programVersion(check.versionCommand));
    const added = environmentOf(check, folder);
    const values = [...check.env, ...Object.keys(added)].map((name) => [
      name,
      added[name] ?? process.env[name],
    ]);
    return {
      schemaVersion: 1,
      check,
      safety,
      versions: {
        ...(program && { [check.kind]: program.version, toolchain: program.digest }),
        ...check.versions,
        node: process.version,
        codedecay: VERSION,
      },
      installed: unique(['.', check.root]).map(installedDigest),
      env: Object.fromEntries(
        values.map(([name, value]) => [name, value === undefined ? 'unset' : sha256(value)]),
      ),
      inputs: inputsDigest(check.inputs.join('\n')),
      shared: check.cache && readsSharedFiles(check) ? sharedDigest() : undefined,
      focus: focusOf(planned, scope),
      baseFiles: check.kind === REPLAY ? baseFilesOf(planned, scope, folder) : undefined,
    };
  };
}
