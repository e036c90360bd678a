// Stryker loads this as its config, so that the user's own is only ever executed in Stryker's process.
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { relative, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** @param {string | URL} path */
const readJson = (path) => JSON.parse(new TextDecoder().decode(readFileSync(path)));
/** @type {import('./wrapper').WrapperRun} */
const { configFile, plugin, preload, targets, excludedFile, defaults, forced } = readJson(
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

/**
 * Stryker does not follow a preset, and looks for Jest's default environment where pnpm need not put it.
 * @param {string | undefined} jestConfig
 */
async function findJestEnvironment(jestConfig) {
  try {
    const manifest = ['jest', '@jest/core'].reduce(
      (from, name) => createRequire(from).resolve(name + '/package.json'),
      resolve('package.json'),
    );
    const { readConfig } = createRequire(manifest)('jest-config');
    const { testEnvironment } = (await readConfig({ config: jestConfig }, process.cwd())).projectConfig;
    // One of the project's own has to come from Stryker's copy.
    return testEnvironment.includes('/node_modules/') ? { testEnvironment } : {};
  } catch {
    // Stryker names what is wrong.
    return {};
  }
}

/** @type {import('./wrapper').StrykerOptions} */
const config = { ...defaults, ...own, ...forced };
config.mutate = wanted.flatMap(({ patterns }) => patterns);
config.ignorePatterns = [...defaults.ignorePatterns, ...(own.ignorePatterns ?? [])];
config.thresholds = { ...own.thresholds, break: null };
config.plugins = config.plugins?.map(located);
config.appendPlugins = [...(own.appendPlugins ?? []), ...(plugin ? [plugin] : [])].map(located);
config.appendPlugins.push(fileURLToPath(new URL('stryker-plugins.inside.mjs', import.meta.url)));
config.ignorers = [...(own.ignorers ?? []), 'codedecay'];
if (config.testRunner !== 'command')
  config.testRunnerNodeArgs = ['--require', preload, ...(own.testRunnerNodeArgs ?? [])];
if (config.testRunner === 'jest') {
  const jest = { ...defaults.jest, ...own.jest };
  const environment = await findJestEnvironment(jest.configFile);
  config.jest = { ...jest, config: { ...defaults.jest.config, ...environment, ...own.jest?.config } };
} else if (!own.jest) delete config.jest;
if (config.testRunner === 'vitest') {
  config.vitest = { ...defaults.vitest, ...own.vitest };
} else if (!own.vitest) delete config.vitest;

// Stryker rewrites the tsconfig of this name for a sandbox two levels deeper than ours, so it must not
// find it. Its type checker must, and only the checker reads a backslash as a slash.
config.tsconfigFile = own.checkers?.length
  ? '.\\' + relative('.', own.tsconfigFile ?? 'tsconfig.json')
  : 'none';

export default config;
