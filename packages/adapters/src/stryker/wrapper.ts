import { realpathSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { formatJson, toPosix, type Folder } from '@codedecay/core';
import { pluginOf } from './packages';
import { WRAPPER_FILE } from './plan';
import { formatMutationRange, type MutationRange } from './ranges';
import { prepareSandbox } from './sandbox';
import type { StrykerSetup } from './setup';

/** Ranges by workspace-relative file. */
export type Targets = Record<string, MutationRange[]>;

/** The wrapper lists here the target files that the user's own `mutate` leaves out. */
export const EXCLUDED_FILE = 'excluded.json';

/** Stryker copies the whole project, whatever git ignores, while other tasks write to these. */
const NOT_COPIED = ['.nx', '.turbo', '.venv', '.stryker-tmp', '**/.codedecay/local', '/test-output'];

/** A timeout counts as a kill, and Stryker's 5 s is soon over on a machine that runs other tasks too. */
const SLACK_MS = 20_000;

/** Stryker loads this as its config, so that the user's own is only ever executed in Stryker's process. */
const WRAPPER = String.raw`
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const readJson = (path) => JSON.parse(new TextDecoder().decode(readFileSync(path)));
const { configFile, plugin, preload, targets, allTests, excludedFile, defaults, forced } = readJson(new URL('run.json', import.meta.url));

const own = !configFile ? {} : configFile.endsWith('.json') ? readJson(configFile) : (await import(pathToFileURL(configFile))).default;
if (typeof own !== 'object' || !own) throw new Error(configFile + ' must export an object as its default.');

// As in Stryker, and with its own matcher: the last pattern that matches a file decides.
function isWanted({ file }) {
  if (!own.mutate) return true;
  const { minimatch } = createRequire(realpathSync(process.argv[1]))('minimatch');
  const local = (path) => relative('.', path).replaceAll('\\', '/');
  const rule = own.mutate.findLast((pattern) => minimatch(local(file), local(pattern.replace(/^!|:[\d:]+-[\d:]+$/g, ''))));
  return rule !== undefined && !rule.startsWith('!');
}
const wanted = targets.filter(isWanted);
writeFileSync(excludedFile, JSON.stringify(targets.filter((target) => !wanted.includes(target)).map(({ file }) => file)));
if (wanted.length === 0) process.exit(0);

// Under pnpm, Stryker's own folder may not see the plugins that the project installs.
function located(name) {
  try {
    const manifest = createRequire(resolve('package.json')).resolve(name + '/package.json');
    const entry = readJson(manifest).exports['.'];
    return resolve(manifest, '..', entry.import ?? entry);
  } catch {
    return name;
  }
}

// Stryker looks for Jest's default environment beside the project, where pnpm need not put it.
function exposeJestEnvironment() {
  try {
    const chain = ['jest', '@jest/core', 'jest-config'];
    const manifest = chain.reduce((from, name) => createRequire(from).resolve(name + '/package.json'), resolve('package.json'));
    process.env.NODE_PATH = [process.env.NODE_PATH, resolve(manifest, '../..')].filter(Boolean).join(delimiter);
  } catch {
    // Stryker names what is missing.
  }
}

const config = { ...defaults, ...own, ...forced };
config.mutate = wanted.flatMap(({ patterns }) => patterns);
config.ignorePatterns = [...defaults.ignorePatterns, ...(own.ignorePatterns ?? [])];
config.thresholds = { ...own.thresholds, break: null };
config.plugins = config.plugins?.map(located);
config.appendPlugins = [...(own.appendPlugins ?? []), ...(plugin ? [plugin] : [])].map(located);
if (config.testRunner !== 'command') config.testRunnerNodeArgs = ['--require', preload, ...(own.testRunnerNodeArgs ?? [])];
if (config.testRunner === 'jest') {
  exposeJestEnvironment();
  config.jest = { ...defaults.jest, ...own.jest, config: { ...defaults.jest.config, ...own.jest?.config } };
  if (allTests) config.jest.enableFindRelatedTests = false;
} else if (!own.jest) delete config.jest;
if (config.testRunner === 'vitest') {
  config.vitest = { ...defaults.vitest, ...own.vitest, ...(allTests && { related: false }) };
} else if (!own.vitest) delete config.vitest;

// Stryker rewrites the tsconfig of this name for a sandbox two levels deeper than ours, so it must not
// find it. Its type checker must, and only the checker reads a backslash as a slash.
config.tsconfigFile = own.checkers?.length ? '.\\' + relative('.', own.tsconfigFile ?? 'tsconfig.json') : 'none';

export default config;
`;

export interface WrapperOptions {
  /** An empty folder of this run's own. */
  out: string;
  targets: Targets;
  reportFile: string;
  cores: number;
  /** Run every test, rather than those that import a target. */
  allTests: boolean;
}

/** Writes the config for one run of Stryker in `folder`. */
export function writeWrapper(folder: Folder, setup: StrykerSetup, options: WrapperOptions): void {
  const { out, targets, reportFile, cores, allTests } = options;
  const { configFile, runner, tests, testsConfig } = setup;
  const runnerConfig = (name: string) => (tests?.runner === name ? testsConfig : undefined);
  const root = toPosix(realpathSync(folder.path()));
  const { tempDirName, preload } = prepareSandbox(folder, out);

  const run = {
    configFile,
    preload,
    allTests,
    plugin: runner && folder.installed(pluginOf(runner)) ? pluginOf(runner) : undefined,
    excludedFile: join(out, EXCLUDED_FILE),
    targets: Object.entries(targets).map(([path, ranges]) => {
      const file = posix.relative(folder.root, path);
      return { file, patterns: patternsOf(`${root}/${file}`, ranges) };
    }),
    defaults: {
      testRunner: runner,
      plugins: configFile ? undefined : [],
      coverageAnalysis: 'perTest',
      concurrency: cores,
      timeoutMS: SLACK_MS,
      ignorePatterns: NOT_COPIED,
      // Jest keys its cache by the sandbox's path, so no later run could use it.
      jest: { configFile: runnerConfig('jest'), config: { cacheDirectory: join(out, 'jest-cache') } },
      vitest: { configFile: runnerConfig('vitest') },
    },
    forced: {
      reporters: ['json'],
      jsonReporter: { fileName: reportFile },
      inPlace: false,
      incremental: false,
      dryRunOnly: false,
      allowEmpty: false,
      tempDirName,
      cleanTempDir: 'always',
      logLevel: 'info',
      fileLogLevel: 'off',
      allowConsoleColors: false,
    },
  };
  writeFileSync(join(out, 'run.json'), formatJson(run));
  writeFileSync(join(out, WRAPPER_FILE), WRAPPER);
}

/** Stryker reads the whole absolute path as a glob, and turns a backslash into a slash, so brackets escape. */
function patternsOf(path: string, ranges: MutationRange[]): string[] {
  const literal = path.replace(/[[\]()*?]/g, '[$&]');
  // Nothing escapes a brace list, and a pattern with a wildcard can have no range.
  if (/\{.*(,|\.\.).*\}/.test(path)) return [literal.replace(/[{}]/g, '?')];
  return ranges.map((range) => `${literal}:${formatMutationRange(range)}`);
}
