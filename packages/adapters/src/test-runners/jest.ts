import { join, relative } from 'node:path';
import { globMatcher, readJsonIfValid, shellCommand, toPosix } from '@codedecay/core';
import { readJestJson } from '../formats/jest-json';
import type { TestRunner } from './test-runner';

/**
 * Writes the settings, because only Jest knows its resolved config and `--showConfig` would start it twice.
 * Writes the coverage too: `--coverageDirectory` is part of the key of Jest's transform cache, so naming
 * our temporary folder there would compile every file anew in every run.
 */
const REPORTER = `
const { mkdirSync, writeFileSync } = require('node:fs');
module.exports = class {
  constructor(globalConfig) { this.globalConfig = globalConfig; }
  onRunComplete(contexts, results) {
    const projects = [...contexts].map(({ config }) => ({
      root: config.rootDir,
      globs: this.globalConfig.collectCoverageFrom?.length ? this.globalConfig.collectCoverageFrom : config.collectCoverageFrom,
      patterns: config.coveragePathIgnorePatterns,
      setupFiles: [...config.setupFiles, ...config.setupFilesAfterEnv, config.globalSetup, config.globalTeardown],
    }));
    writeFileSync(__dirname + '/settings.json', JSON.stringify(projects));
    // Jest merges the coverage after the reporters of its command line have run.
    process.once('exit', () => {
      if (!results.coverageMap) return;
      mkdirSync(__dirname + '/coverage', { recursive: true });
      writeFileSync(__dirname + '/coverage/coverage-final.json', JSON.stringify(results.coverageMap));
    });
  }
};`;

interface ProjectSettings {
  root: string;
  globs?: string[];
  patterns: string[];
  setupFiles: (string | null)[];
}

export const jest: TestRunner = {
  name: 'jest',
  title: 'Jest',
  findConfig: (folder) =>
    folder.find(/^jest\.config\.([cm]?[jt]s|json)$/)[0] ??
    (folder.manifest['jest'] ? 'package.json' : undefined),
  argumentsIn: (words) => words.findIndex((word) => /(^|\/)jest(\.js)?$/.test(word)) + 1 || undefined,
  packages: () => ['jest'],
  installAs: (_, packages) => packages,

  // As Nx's own Jest target does: ts-node cannot load a config under a workspace's `nodenext` options.
  env: (folder, configFile): Record<string, string> =>
    configFile?.endsWith('ts') && folder.workspace.has('nx.json')
      ? {
          TS_NODE_COMPILER_OPTIONS:
            '{"moduleResolution":"node10","module":"commonjs","customConditions":null}',
        }
      : {},

  reporter: { file: 'reporter.cjs', source: REPORTER },

  command({ configFile, flags }, { out, coverage, args }) {
    const config =
      configFile && !flags.some((flag) => /^(-c|--config)\b/.test(flag)) ? [`--config=${configFile}`] : [];
    const results = [
      '--json',
      `--outputFile=${out}/tests.json`,
      '--testLocationInResults',
      '--passWithNoTests',
    ];
    const measure = coverage
      ? ['--coverage', '--coverageReporters=none', '--coverageThreshold={}']
      : ['--coverage=false'];
    // Options that take a list come last, or they would swallow the file patterns.
    const reporters = ['--reporters=default', `--reporters=${out}/reporter.cjs`];
    return ['jest', ...flags, shellCommand([...args, ...config, ...results, ...measure, ...reporters])].join(
      ' ',
    );
  },

  select: (files) => files.map((file) => `/${file.replace(/[^\w/-]/g, '\\$&')}$`),

  readTests: (out, resolve) => readJestJson(join(out, 'tests.json'), resolve),

  readExclusions(out) {
    const projects = (readJsonIfValid<ProjectSettings[]>(join(out, 'settings.json')) ?? []).map(exclusionsOf);
    return (path) => projects.length > 0 && projects.every((excludes) => excludes(path));
  },
};

function exclusionsOf({
  root,
  globs = [],
  patterns,
  setupFiles,
}: ProjectSettings): (path: string) => boolean {
  const rules = globs.map((glob) => ({
    excludes: glob.startsWith('!'),
    matches: globMatcher([glob.replace(/^!?(\.\/)?/, '')]),
  }));
  const expressions = patterns.map((pattern) => new RegExp(pattern));
  return (path) => {
    // The last glob that matches decides, and a list of negations alone includes everything else.
    const rule = rules.findLast(({ matches }) => matches(toPosix(relative(root, path))));
    const isListedOut = rule?.excludes ?? rules.some(({ excludes }) => !excludes);
    return (
      isListedOut || setupFiles.includes(path) || expressions.some((expression) => expression.test(path))
    );
  };
}
