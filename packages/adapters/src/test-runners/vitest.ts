import { isAbsolute, join, relative } from 'node:path';
import { excludeMatcher, readJsonIfValid, shellCommand, toPosix, type Folder } from '@codedecay/core';
import semver from 'semver';
import { readJestJson } from '../formats/jest-json';
import type { TestRunner } from './test-runner';

/** No flag lifts thresholds by glob, and with `autoUpdate` they would rewrite the user's config. */
const SETTINGS_REPORTER = `
import { writeFileSync } from 'node:fs';
export default class {
  onInit({ config: { root, coverage } }) {
    delete coverage.thresholds;
    const settings = { root, include: coverage.include, exclude: coverage.exclude };
    writeFileSync(new URL('settings.json', import.meta.url), JSON.stringify(settings));
  }
}`;

const PROVIDERS = ['@vitest/coverage-v8', '@vitest/coverage-istanbul'] as const;

export const vitest: TestRunner = {
  name: 'vitest',
  title: 'Vitest',
  findConfig: (folder) =>
    folder.find(/^vitest\.config\.[cm]?[jt]s$/)[0] ??
    folder
      .find(/^vite\.config\.[cm]?[jt]s$/)
      .find((file) => /\btest\s*:\s*\{|['"]vitest/.test(folder.read(file) ?? '')),
  argumentsIn(words) {
    const after = words.indexOf('vitest') + 1;
    return after === 0 ? undefined : after + (['run', 'watch', 'dev'].includes(words[after] ?? '') ? 1 : 0);
  },
  packages: (folder, { configFile }) => ['vitest', providerOf(folder, configFile)],
  installAs(folder, packages) {
    // A provider must match Vitest exactly, and Vitest 5 needs Node 22.12.
    const version = folder.installed('vitest') ?? (semver.lt(process.version, '22.12.0') ? '4' : 'latest');
    return packages.map((name) => `${name}@${version}`);
  },

  reporter: { file: 'reporter.mjs', source: SETTINGS_REPORTER },

  command({ flags }, { out, coverage, args }) {
    const results = [
      '--reporter=default',
      '--reporter=json',
      `--reporter=${out}/reporter.mjs`,
      `--outputFile.json=${out}/tests.json`,
    ];
    const measure = coverage
      ? [
          '--coverage.enabled',
          '--coverage.reporter=json',
          `--coverage.reportsDirectory=${out}/coverage`,
          '--coverage.reportOnFailure',
        ]
      : ['--coverage.enabled=false'];
    return [
      'vitest run',
      ...flags,
      shellCommand([...args, ...results, '--includeTaskLocation', '--passWithNoTests', ...measure]),
    ].join(' ');
  },

  select: (files) => files,

  readTests: (out, resolve) => readJestJson(join(out, 'tests.json'), resolve),

  readExclusions(out) {
    const settings = readJsonIfValid<{ root: string; include?: string[]; exclude?: string[] }>(
      join(out, 'settings.json'),
    );
    if (!settings) return () => false;
    const below = (path: string) => (isAbsolute(path) ? toPosix(relative(settings.root, path)) : path);
    // Vitest matches its globs anywhere in a path.
    const matcher = (globs: string[]) =>
      excludeMatcher(
        globs
          .filter((glob) => !glob.startsWith('!'))
          .map(below)
          .flatMap((glob) => [glob, `**/${glob}`]),
      );
    const [included, excluded] = [matcher(settings.include ?? ['**']), matcher(settings.exclude ?? [])];
    return (path) => excluded(below(path)) || !included(below(path));
  },
};

function providerOf(folder: Folder, configFile?: string): string {
  const usesIstanbul = configFile && /provider\s*:\s*['"]istanbul/.test(folder.read(configFile) ?? '');
  return PROVIDERS[usesIstanbul ? 1 : 0];
}
