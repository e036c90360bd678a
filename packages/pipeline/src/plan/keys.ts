import { statSync } from 'node:fs';
import { posix } from 'node:path';
import {
  fileKindOf,
  firstLine,
  isDocs,
  lazy,
  memoize,
  outlineOf,
  owns,
  runCommand,
  sha256,
  toRanges,
  unique,
  BUILD,
} from '@codedecay/core';
import type { Check, CheckKey, KeyedCheck, Focus } from '@codedecay/core';
import { globSync } from 'tinyglobby';
import { addedTestLines } from '../change/added-tests';
import { environmentOf, variableNames } from './environment';
import { baseFilesOf } from './base-files';
import { REPLAY } from './replay';
import type { Meanings } from '../change/meaning';
import { changedLines, type ChangedFile, type Scope, type History } from '../change/scope';
import { asInGraph, dependencyFinder } from '../workspace/graph';
import { sharedFileMatcher } from '../workspace/unowned';
import { digestOfFiles } from './digests';
import { readsSharedFiles } from './due';
import { creditorFinder } from './owners';
import type { Workspace } from '../workspace/workspace';

const VERSION_TIMEOUT_MS = 60_000;

export function digestOf(key: CheckKey): string {
  return sha256(JSON.stringify(key));
}

/** Whether a check has anything to try on a changed copy of the workspace. */
export function hasTrials({
  check,
  focus,
  baseFiles,
  edits,
  addedTests,
}: Pick<CheckKey, 'check' | 'focus' | 'baseFiles' | 'edits' | 'addedTests'>): boolean {
  if (addedTests) return true;
  if (edits) return edits.length > 0;
  return check.focused ? !focus || Object.keys(focus).length > 0 : baseFiles !== undefined;
}

function ownFiles(check: KeyedCheck, scope: Scope): ChangedFile[] {
  return scope.filesOf(check.project).filter(({ file, kind }) => kind === 'source' && owns(check, file));
}

function ownOnly(byFile: Record<string, string>, check: KeyedCheck): Record<string, string> {
  return Object.fromEntries(Object.entries(byFile).filter(([file]) => owns(check, file)));
}

/** The changed lines of code in a check's own source. A comment or a type gives mutation nothing to do. */
function focusOf(check: Check, scope: Scope): Focus | undefined {
  if (!check.focused || scope.kind === 'all') return undefined;
  const entries = ownFiles(check, scope).map((change) => {
    const { code } = outlineOf(change.file, scope.textOf(change.file) ?? '');
    const lines = changedLines(change).filter((line) => code.has(line));
    return [change.file, toRanges(lines, (line) => !code.has(line))] as const;
  });
  return Object.fromEntries(entries.filter(([, ranges]) => ranges.length > 0));
}

/** Makes the keys of one run, asking each program for its version once and reading each input once. */
export function createKeyMaker(
  { root, folder, projects, config: { safety } }: Workspace,
  scope: History,
  checks: Check[] = [],
  meanings?: Meanings,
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
    return digestOfFiles(folder, [...patterns.filter(isFile), ...matched].sort());
  });

  const sharedDigest = lazy(() => digestOfFiles(folder, folder.files().filter(sharedFileMatcher(projects))));

  const filesIn = (root: string) =>
    folder
      .at(root)
      .files()
      .map((file) => posix.join(root, file));
  const excludedIn = (check: KeyedCheck) =>
    filesIn(check.root).filter(
      (file) =>
        owns(check, file) && fileKindOf(file, check.root) === 'source' && scope.kindOf(file) === 'excluded',
    );

  const projectDigest = memoize((name: string) => {
    const root = projects.find((project) => project.name === name)?.root ?? '.';
    return digestOfFiles(
      folder,
      filesIn(root).filter((file) => !isDocs(file)),
    );
  });

  const [dependenciesOf, inGraphOf] = [dependencyFinder(projects), dependencyFinder(asInGraph(projects))];
  /** A task runner hashes neither the files that no project owns, nor a project that its graph does not lead to. */
  function unhashedBy(check: KeyedCheck): string | undefined {
    const known = inGraphOf(check.project);
    const reached = [...dependenciesOf(check.project)].filter((name) => !known.has(name));
    const digests = [
      ...(readsSharedFiles(check) ? [sharedDigest()] : []),
      ...reached.sort().map(projectDigest),
    ];
    return digests.length > 0 ? sha256(digests.join()) : undefined;
  }

  const creditorsOf = creditorFinder(checks);
  /** No task runner makes a task depend on the files of its project's dependents. */
  function creditorsFor(check: Check): CheckKey['creditors'] {
    const crediting = creditorsOf(check.project).filter(({ suites }) => suites.length > 0);
    if (crediting.length === 0) return undefined;
    const read = new Set(crediting.flatMap(({ project, credits = [] }) => [project, ...credits]));
    const inputs = inputsDigest(crediting.flatMap((one) => one.inputs).join('\n'));
    return {
      checks: crediting.map(({ thresholds, ...spec }) => spec),
      digest: sha256([...read].sort().map(projectDigest).join()),
      inputs,
    };
  }

  // A task runner hashes the lockfile, but after a pull or a switch of branch, something else may be installed.
  const installedDigest = memoize((root: string) => {
    const { dependencies, devDependencies } = folder.at(root).manifest;
    const names = Object.keys({ ...dependencies, ...devDependencies });
    return sha256(JSON.stringify(folder.at(root).installedVersions(names)));
  });

  const globalNames = variableNames(unique(projects.flatMap(({ globalEnv = [] }) => globalEnv)));

  return async (planned) => {
    const { thresholds, ...check } = planned;
    const program = check.versionCommand && (await programVersion(check.versionCommand));
    const added = environmentOf(check, folder);
    const values = [...globalNames, ...variableNames(check.env), ...Object.keys(added)].map((name) => [
      name,
      added[name] ?? process.env[name],
    ]);
    const focus = focusOf(planned, scope);
    const baseFiles = check.kind === REPLAY ? baseFilesOf(planned, scope, folder) : undefined;
    const edits = check.undoes
      ? ownFiles(check, scope).flatMap(({ file }) => meanings?.editsOf(file) ?? [])
      : undefined;
    const ownChanges = scope.filesOf(check.project).filter(({ file }) => owns(check, file));
    const addedTests =
      check.takesTargets && scope.base ? addedTestLines(ownChanges, scope.textOf) : undefined;
    const plantsFaults = check.takesTargets || check.mutation || check.undoes;
    const hasFaults = plantsFaults && hasTrials({ check, focus, baseFiles, edits });
    const printed = hasFaults ? await Promise.all(check.runtimeInputs.map(programVersion)) : undefined;
    return {
      schemaVersion: 1,
      check,
      safety,
      versions: {
        ...(program && { [check.kind]: program.version, toolchain: program.digest }),
        ...check.versions,
        node: process.version,
        codedecay: BUILD,
      },
      installed: unique(['.', check.root]).map(installedDigest),
      env: Object.fromEntries(
        values.map(([name, value]) => [name, value === undefined ? 'unset' : sha256(value)]),
      ),
      inputs: inputsDigest(check.inputs.join('\n')),
      shared: check.cache ? unhashedBy(check) : undefined,
      printed: printed?.map((output) => output?.digest),
      focus,
      excluded: check.focused && !focus ? excludedIn(check) : undefined,
      addedTests,
      baseFiles,
      bridges: baseFiles && ownOnly(meanings?.bridges() ?? {}, check),
      edits,
      creditors: hasFaults ? creditorsFor(planned) : undefined,
    };
  };
}
