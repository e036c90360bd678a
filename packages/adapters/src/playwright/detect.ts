import { installCommand, referencedFiles, type Folder } from '@codedecay/core';
import type { Detection, Signal } from '../adapter';
import { hasBrowser, playwrightCommand } from './browsers';
import { frameworksOf } from '../frameworks';

export const PACKAGE = '@playwright/test';

const CONFIG = /^playwright([.-][\w.-]+)?\.config(\.[\w-]+)?\.[cm]?[jt]s$/;
/** The names that `playwright test` finds by itself, in its order. */
const DEFAULT_CONFIGS = ['ts', 'js', 'mts', 'mjs', 'cts', 'cjs'].map(
  (ending) => `playwright.config.${ending}`,
);
const TEST_FOLDERS = ['e2e', 'test', 'tests'];

/** The project's configs, relative to it. One that only serves as another's base is left out. */
export function findConfigs(folder: Folder): string[] {
  const nested = TEST_FOLDERS.filter(
    (name) => folder.has(name) && !folder.has(`${name}/package.json`) && !folder.has(`${name}/project.json`),
  ).flatMap(
    (name) => DEFAULT_CONFIGS.map((file) => `${name}/${file}`).find((file) => folder.has(file)) ?? [],
  );
  const all = [...folder.find(CONFIG), ...nested];
  const isBase = (file: string) =>
    all.some((other) => other !== file && referencedFiles(folder, [other]).includes(folder.relative(file)));
  return all.filter((file) => DEFAULT_CONFIGS.includes(file) || !isBase(file));
}

/** A config beside the default one may aim at staging or production, so it runs only where it is named. */
export function defaultConfigs(folder: Folder): string[] {
  const main = DEFAULT_CONFIGS.find((file) => folder.has(file));
  return main ? [main] : findConfigs(folder);
}

/** A suite at the top of a monorepo tests the other projects, so it is the workspace's check. */
export function hasOwnSuite(folder: Folder): boolean {
  return !folder.isMonorepoRoot && findConfigs(folder).length > 0;
}

/** Both packages bring the test runner. */
export function runnerPackage(folder: Folder): string {
  return !folder.installed(PACKAGE) && folder.installed('playwright') ? 'playwright' : PACKAGE;
}

export function detectPlaywright(folder: Folder): Detection | undefined {
  const configs = findConfigs(folder);
  const isDependency = folder.dependencies.some((name) => name === PACKAGE || name === 'playwright');
  const install = folder.installed(runnerPackage(folder))
    ? undefined
    : installCommand(folder.workspace, [PACKAGE]);
  const frameworks = frameworksOf(folder, ['next', 'react', 'vite']);
  const signals = [
    ...frameworks,
    ...[...configs, ...(isDependency ? ['package.json'] : [])].map((source): Signal => ({
      kind: 'tool-config',
      value: 'playwright',
      source,
    })),
  ];
  const found = { priority: 'high', install, signals } as const;

  const [first] = configs;
  if (first) {
    const missing = install ? PACKAGE : !hasBrowser(folder, configs) && 'its browsers';
    return {
      ...found,
      state: missing ? 'needs-setup' : 'ready',
      reason: `It has ${configs.join(', ')}.${missing ? ` Not installed: ${missing}.` : ''}`,
      install: missing ? (install ?? playwrightCommand(folder, 'install')) : undefined,
      settings: configs.length > 1 ? { config: configs } : undefined,
      signals: [...signals, { kind: 'test-runner', value: 'playwright', source: first }],
    };
  }
  if (folder.dependencies.includes(PACKAGE) && !folder.isMonorepoRoot) {
    return {
      ...found,
      state: 'needs-setup',
      reason: `It depends on ${PACKAGE}, but has no Playwright config.`,
    };
  }
  if (frameworks.length > 0) {
    const names = frameworks.map(({ value }) => value).join(', ');
    return { ...found, state: 'recommended', reason: `It uses ${names}, and has no Playwright tests.` };
  }
  if (!folder.workspace.dependencies.includes(PACKAGE)) return undefined;
  const reason = 'The workspace has Playwright, but there is no config for it here.';
  return { ...found, state: 'recommended', priority: 'low', reason };
}
