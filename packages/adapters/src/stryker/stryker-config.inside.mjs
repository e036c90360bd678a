// Stryker loads this as its config, so that the user's own is only ever executed in Stryker's process.
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

/** @param {string | URL} path */
const readJson = (path) => JSON.parse(new TextDecoder().decode(readFileSync(path)));
/** @type {import('./wrapper').WrapperRun} */
const { configFile, plugin, preload, targets, allTests, excludedFile, defaults, forced } = readJson(
  new URL('run.json', import.meta.url),
);

/** @type {import('./wrapper').StrykerOptions} */
const own = !configFile
  ? {}
  : configFile.endsWith('.json')
    ? readJson(configFile)
    : (await import(pathToFileURL(configFile).href)).default;
if (typeof own !== 'object' || !own) throw new Error(configFile + ' must export an object as its default.');

/**
 * As in Stryker, and with its own matcher: the last pattern that matches a file decides.
 * @param {{ file: string }} target
 */
function isWanted({ file }) {
  if (!own.mutate) return true;
  /** @type {{ minimatch(path: string, pattern: string): boolean }} */
  const { minimatch } = createRequire(realpathSync(process.argv[1] ?? ''))('minimatch');
  /** @param {string} path */
  const local = (path) => relative('.', path).replaceAll('\\', '/');
  const rule = own.mutate.findLast((pattern) =>
    minimatch(local(file), local(pattern.replace(/^!|:[\d:]+-[\d:]+$/g, ''))),
  );
  return rule !== undefined && !rule.startsWith('!');
}
const wanted = targets.filter(isWanted);
writeFileSync(
  excludedFile,
  JSON.stringify(targets.filter((target) => !wanted.includes(target)).map(({ file }) => file)),
);
if (wanted.length === 0) process.exit(0);

/**
 * Under pnpm, Stryker's own folder may not see the plugins that the project installs.
 * @param {string} name
 */
function located(name) {
  try {
    const manifest = createRequire(resolve('package.json')).resolve(name + '/package.json');
    const entry = readJson(manifest).exports['.'];
    return resolve(manifest, '..', entry.import ?? entry);
  } catch {
    return name;
  }
}

/** Stryker looks for Jest's default environment beside the project, where pnpm need not put it. */
function exposeJestEnvironment() {
  try {
    const chain = ['jest', '@jest/core', 'jest-config'];
    const manifest = chain.reduce(
      (from, name) => createRequire(from).resolve(name + '/package.json'),
      resolve('package.json'),
    );
    process.env.NODE_PATH = [process.env.NODE_PATH, resolve(manifest, '../..')]
      .filter(Boolean)
      .join(delimiter);
  } catch {
    // Stryker names what is missing.
  }
}

/** @type {import('./wrapper').StrykerOptions} */
const config = { ...defaults, ...own, ...forced };
config.mutate = wanted.flatMap(({ patterns }) => patterns);
config.ignorePatterns = [...defaults.ignorePatterns, ...(own.ignorePatterns ?? [])];
config.thresholds = { ...own.thresholds, break: null };
config.plugins = config.plugins?.map(located);
config.appendPlugins = [...(own.appendPlugins ?? []), ...(plugin ? [plugin] : [])].map(located);
if (config.testRunner !== 'command')
  config.testRunnerNodeArgs = ['--require', preload, ...(own.testRunnerNodeArgs ?? [])];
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
config.tsconfigFile = own.checkers?.length
  ? '.\\' + relative('.', own.tsconfigFile ?? 'tsconfig.json')
  : 'none';

export default config;
