import { installCommand, type Folder, type Suite } from '@codedecay/core';
import semver from 'semver';
import type { Detection, Signal } from '../adapter';
import { frameworksOf, SERVERS } from '../frameworks';

export const PACKAGE = '@pact-foundation/pact';
export const SCRIPT = 'test:pact';

const PACT_FILE =
  /^pacts?$|^pact\.config\.[cm]?[jt]s$|(^|[._-])pact[._-](.*[._-])?(spec|test)\.[cm]?[jt]sx?$/;

/** The Pact packages that the folder's own `package.json` asks for. */
export function ownPackages(folder: Folder): string[] {
  return folder.dependencies.filter((name) => name.startsWith('@pact-foundation/'));
}

/** Pact 17 needs Node 22. */
export function installAs(name: string): string {
  return name === PACKAGE && semver.lt(process.version, '22.0.0') ? `${name}@16` : name;
}

/** Contract tests that the top of a monorepo runs span its projects, so they are the workspace's check. */
export function hasOwnContracts(folder: Folder): boolean {
  return !folder.isMonorepoRoot && sourceOfUse(folder) !== undefined;
}

export function detectPact(folder: Folder, suites: Suite[]): Detection | undefined {
  const source = sourceOfUse(folder);
  if (!source) return recommendation(folder);

  const signals: Signal[] = [{ kind: 'tool-config', value: 'pact', source }];
  const found = { priority: 'high', signals } as const;
  const needed = ownPackages(folder);
  const missing = (needed.length > 0 ? needed : [PACKAGE]).filter((name) => !folder.installed(name));
  if (missing.length > 0) {
    const install = installCommand(folder.workspace, missing.map(installAs));
    return {
      ...found,
      state: 'needs-setup',
      reason: `It uses Pact. Not installed: ${missing.join(', ')}.`,
      install,
    };
  }
  const { scripts } = folder.manifest;
  return scripts[SCRIPT] || scripts['test'] || suites.length > 0
    ? { ...found, state: 'ready', reason: `It uses Pact (${source}).` }
    : {
        ...found,
        state: 'needs-setup',
        reason: `It uses Pact, but has no test runner and no ${SCRIPT} script.`,
      };
}

function sourceOfUse(folder: Folder): string | undefined {
  if (folder.manifest.scripts[SCRIPT]) return `package.json#scripts.${SCRIPT}`;
  // The top of a monorepo holds the dependencies, and often the pact files, of its projects.
  const isShared = folder.isMonorepoRoot;
  if (!isShared && ownPackages(folder).length > 0) return 'package.json';
  // Where all dependencies are at the root, only its files show that a project uses them.
  if (ownPackages(folder.workspace).length === 0) return folder.find(/^pact\.config\.[cm]?[jt]s$/)[0];
  const inFolders = ['src', 'test', 'tests']
    .filter((name) => folder.has(`${name}/`))
    .flatMap((name) =>
      folder
        .at(folder.relative(name))
        .find(PACT_FILE)
        .map((file) => `${name}/${file}`),
    );
  return [...folder.find(PACT_FILE), ...inFolders].find((file) => !isShared || !/^pacts?$/.test(file));
}

function recommendation(folder: Folder): Detection | undefined {
  const schemas = ['', 'docs/', 'schema/']
    .flatMap((prefix) => ['yaml', 'yml', 'json'].map((ending) => `${prefix}openapi.${ending}`))
    .filter((file) => folder.has(file));
  const signals = [
    ...schemas.map((source): Signal => ({ kind: 'api-schema', value: 'openapi', source })),
    ...frameworksOf(folder, SERVERS),
  ];
  if (signals.length === 0 && ownPackages(folder.workspace).length === 0) return undefined;
  return {
    state: 'recommended',
    priority: 'low',
    reason:
      signals.length > 0
        ? 'It serves an API, and has no contract tests.'
        : 'The workspace has Pact, but no Pact tests were found here.',
    install: folder.installed(PACKAGE) ? undefined : installCommand(folder.workspace, [installAs(PACKAGE)]),
    signals,
  };
}
