import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { resultsOf } from './vitest-results.inside.mjs';

/**
 * What we use of Vitest 1 to 5.
 * @typedef {{ thresholds?: unknown, include?: string[], all?: boolean, allowExternal?: boolean }} Options
 * @typedef {{ options: Options, isIncluded?: Matcher, testExclude?: { shouldInstrument: Matcher } }} Provider
 * @typedef {(path: string, root?: string) => boolean} Matcher
 * @typedef {import('./vitest-results.inside.mjs').Task} Task
 * @typedef {{ config: { configFileDependencies?: string[], server: { fs: { allow: string[] } } } }} Server
 * @typedef {string[] | Record<string, string[]>} TestFiles
 * @typedef {{ vite?: Server, server?: Server }} Served
 * @typedef {{ browser?: Served, _initBrowserServer?: () => Promise<unknown> }} InBrowser
 * @typedef {Served & InBrowser & { config: { bail: number }, globTestFiles(...args: unknown[]): Promise<TestFiles> }} Project
 * @typedef {{ printNoTestFound(filters?: string[]): void }} Logger
 * @typedef {Served & { config: { coverage: Options }, coverageProvider?: Provider, projects: Project[], logger: Logger }} Vitest
 */

/** @type {import('../request').Request} */
const { workspaceRoot, only, except, sources, isWide, bails, warm } = JSON.parse(
  readFileSync(new URL('request.json', import.meta.url), 'utf8'),
);

const OUR_FOLDER = dirname(fileURLToPath(import.meta.url));

/** @type {(places: string[], path: string) => boolean} */
const isAmong = (places, path) => places.some((place) => path === place || path.startsWith(place + sep));

export default class {
  /** @param {Vitest} vitest */
  async onInit(vitest) {
    const { config, coverageProvider: provider, projects, logger } = vitest;
    if (warm) (await import('./vitest-warm.inside.mjs')).keepWarm(vitest, warm);
    /** @type {import('../warm').InsideHook | undefined} */
    const hook = /** @type {any} */ (process).codedecay?.();
    for (const { config } of [vitest, ...projects].flatMap(
      (project) => project.vite ?? project.server ?? [],
    )) {
      // Vite bundles its config with native code, which no hook sees.
      for (const path of config.configFileDependencies ?? [])
        for (const kind of /** @type {const} */ (['load', 'config'])) hook?.note(kind, resolve(path));
    }
    if (hook?.settings.isCopy) for (const project of projects) letServe(project, hook.settings.original);
    // No flag lifts thresholds by glob, and with `autoUpdate` they would rewrite the user's config.
    delete config.coverage.thresholds;
    if (bails) for (const project of projects) project.config.bail = 1;
    if (only) projects.forEach(keepOnlyChosenTests);
    // Where there is no test file, Vitest 1 and 2 tell no reporter that they have finished.
    const tellOfNone = logger.printNoTestFound.bind(logger);
    logger.printNoTestFound = (filters) => {
      this.onFinished();
      tellOfNone(filters);
    };
    if (!provider) return;
    delete provider.options.thresholds;
    write('answer.json', answerOf(provider));
    if (isWide) widen(provider);
  }

  /**
   * Up to Vitest 3.
   * @param {Task[]} files
   * @param {Error[]} errors
   */
  onFinished(files = [], errors = []) {
    if (warm) return;
    const checked = files.filter(({ meta }) => meta.typecheck).map(({ filepath }) => filepath);
    write('type-check.json', {
      files: checked,
      isRefused: errors.some(({ name }) => name === 'TypeCheckError'),
    });
    // The user's `outputFile` would win over any that we gave to Vitest's own JSON reporter.
    write('tests.json', files.flatMap(resultsOf));
  }

  /**
   * @param {{ task: Task }[]} modules
   * @param {Error[]} errors
   */
  onTestRunEnd(modules, errors) {
    this.onFinished(
      modules.map(({ task }) => task),
      errors,
    );
  }
}

/** @type {(name: string, value: unknown) => void} */
function write(name, value) {
  writeFileSync(new URL(name, import.meta.url), JSON.stringify(value));
}

/**
 * To a browser, or an environment like one, Vite serves no file outside the workspace. Packages and our runner are
 * outside a copy.
 * @type {(project: Project, original: string) => void}
 */
function letServe(project, original) {
  const allow = (/** @type {Server | undefined} */ server) =>
    server?.config.server.fs.allow.push(original, OUR_FOLDER);
  for (const server of [project.vite ?? project.server, project.browser?.vite]) allow(server);
  // Vitest 3 and 4 start the browser's own server only for its first test file.
  const start = project._initBrowserServer;
  if (start) project._initBrowserServer = () => start().then(() => allow(project.browser?.vite));
}

/**
 * A filter on the command line would add to the user's own, and match any part of a path.
 * @param {Project} project
 */
function keepOnlyChosenTests(project) {
  const glob = project.globTestFiles.bind(project);
  /** @param {string[]} files */
  const chosen = (files) =>
    files.filter((file) => isAmong(only ?? [], resolve(file)) && !isAmong(except, resolve(file)));
  project.globTestFiles = async (...args) => {
    const found = await glob(...args);
    if (Array.isArray(found)) return chosen(found);
    return Object.fromEntries(Object.entries(found).map(([kind, files]) => [kind, chosen(files)]));
  };
}

/**
 * How the globs match differs from one major version to the next, so the provider is asked.
 * @param {Provider} provider
 * @returns {import('../request').Answer}
 */
function answerOf(provider) {
  /** @param {string} path */
  const isIncluded = (path) =>
    provider.isIncluded?.(path) ?? provider.testExclude?.shouldInstrument(path) ?? true;
  return {
    excluded: sources.filter((path) => !isIncluded(path)),
    hasIncludeList: provider.options.include?.some((glob) => glob !== '**') ?? false,
  };
}

/** @param {Provider} provider */
function widen(provider) {
  /** @param {string} id A path, perhaps with a query. */
  const isIncluded = (id) => {
    const path = id.split('?')[0] ?? '';
    const isCode = /\.([cm]?[jt]sx?|vue|svelte|astro)$/.test(path) && !/\.(spec|test)\.\w+$/.test(path);
    return (
      isCode &&
      isAmong([workspaceRoot], resolve(path)) &&
      !path.includes('/node_modules/', workspaceRoot.length)
    );
  };
  if (provider.isIncluded) provider.isIncluded = isIncluded;
  if (provider.testExclude) provider.testExclude.shouldInstrument = isIncluded;
  Object.assign(provider.options, { include: undefined, all: false, allowExternal: true });
}
