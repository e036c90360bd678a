// Keeps Vitest warm: in place of running its test files once, it runs them as often as it is asked.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { canRenewBrowser, hasBundledSource, renewBrowser } from './vitest-browser.inside.mjs';
import { resultsOf } from './vitest-results.inside.mjs';
import { TypeChecker } from './vitest-types.inside.mjs';

const WARM = fileURLToPath(new URL('warm.inside.cjs', import.meta.url));
/** @type {import('../warm.inside.cjs')} */
const warm = createRequire(WARM)(WARM);
/** Each type check leaves a compiler's worth of garbage. */
const sweep = warm.sweeper(150_000_000);

/** @type {(vitest: any, request: { address: string, tmp: string }) => void} */
export function keepWarm(vitest, { address, tmp }) {
  const runFiles = vitest.runFiles.bind(vitest);
  /** Up to Vitest 2.0, a file to run is a pair. @param {any} spec */
  const partsOf = (spec) => ({
    project: spec.project?.workspaceProject ?? spec.project ?? spec[0],
    path: spec.moduleId ?? spec[1],
  });
  const isTypeTest = (/** @type {any} */ spec) =>
    spec.pool === 'typescript' || (!spec.pool && /\.(test|spec)-d\./.test(spec[1]));

  /** @param {any[]} specs */
  vitest.runFiles = async (specs) => {
    const runnable = specs.filter((spec) => !isTypeTest(spec));
    const projects = [...new Set(runnable.map((spec) => partsOf(spec).project))];
    const configs = projects.map(({ config }) => config);
    const reloadable = configs.filter(({ runner, browser }) => !runner && !browser?.enabled);
    // Vitest has chosen its own temporary folder by now. The tests get one that is emptied between trials.
    Object.assign(process.env, { TMPDIR: tmp, TMP: tmp, TEMP: tmp });
    process.env['CODEDECAY_RELOAD'] = JSON.stringify({
      address,
      warm: WARM,
      ...modulesOf(vitest.distPath ?? distOf(vitest)),
    });
    await vitest.initializeGlobalSetup(runnable);
    const renewsElsewhere = parseInt(vitest.version) >= 4 && configs.every(canRenewBrowser);
    if (renewsElsewhere) for (const project of projects) await project._initBrowserServer?.();
    const servers = projects.flatMap((one) => [one.vite ?? one.server, one.browser?.vite ?? []].flat());

    const pathsOf = (/** @type {any[]} */ some) => some.map((spec) => partsOf(spec).path);
    const typeTests = specs.filter(isTypeTest);
    const checkers = [...new Set(typeTests.map((spec) => partsOf(spec).project))].map(
      (project) =>
        new TypeChecker(
          project.config,
          pathsOf(typeTests.filter((spec) => partsOf(spec).project === project)),
        ),
    );
    const hello = {
      files: pathsOf(runnable),
      typeTests: checkers.every((one) => one.isUsable) ? pathsOf(typeTests) : [],
      renewsElsewhere,
      caches: servers.map(({ config }) => config.cacheDir),
    };
    await warm.answer(address, hello, async (/** @type {import('../warm').RunRequest} */ request) => {
      const { files, changed, skipsTests, reloads, bails } = request;
      for (const path of changed) invalidate(vitest, path);
      for (const checker of checkers) checker.forget(changed);
      if (files.length === 0) return [];
      warm.hook?.begin({});
      if (files.every((path) => hello.typeTests.includes(path))) {
        setImmediate(sweep);
        const results = checkers.flatMap((one) => one.check());
        for (const path of checkers.flatMap((one) => one.ownFiles())) warm.hook?.note('load', path);
        return results;
      }
      for (const config of [vitest.config, ...configs]) config.bail = bails ? 1 : 0;
      if (skipsTests) vitest.configOverride.testNamePattern = /(?!)/;
      else delete vitest.configOverride.testNamePattern;
      for (const { config } of vitest.projects) {
        const runner = reloads
          ? fileURLToPath(new URL('vitest-reload.inside.mjs', import.meta.url))
          : undefined;
        if (reloadable.includes(config)) config.runner = runner;
      }
      vitest.state.filesMap.clear();
      if (renewsElsewhere) for (const project of projects) await renewBrowser(project);
      const chosen = runnable.filter((spec) => files.includes(partsOf(spec).path));
      await runFiles(chosen, false);
      const isStale = chosen.some((spec) => hasBundledSource(partsOf(spec).project));
      const unhandled = isStale
        ? ['The browser has got an older source.']
        : vitest.state.getUnhandledErrors();
      const errors = unhandled.map((/** @type {Error} */ error) => ({
        name: 'An error outside any test',
        status: 'broken',
        message: String(error?.message ?? error),
      }));
      return [...vitest.state.getFiles().flatMap(resultsOf), ...errors];
    });
    process.exit(0);
  };
}

/** Older versions keep this to their watcher. @type {(vitest: any, path: string) => void} */
function invalidate(vitest, path) {
  if (vitest.invalidateFile) return vitest.invalidateFile(path);
  for (const project of vitest.projects) (project.vite ?? project.server).moduleGraph.onFileChange(path);
}

/** @param {{ config: { root: string } }} vitest */
function distOf({ config }) {
  return join(
    dirname(createRequire(join(config.root, 'package.json')).resolve('vitest/package.json')),
    'dist',
  );
}

/**
 * Where this Vitest keeps what a reload needs. Its workers must get the very modules that they already use.
 * @param {string} dist
 */
function modulesOf(dist) {
  const index = join(dist, 'index.js');
  const { dependencies } = JSON.parse(readFileSync(join(dist, '../package.json'), 'utf8'));
  const tasks = dependencies['@vitest/runner']
    ? createRequire(index).resolve('@vitest/runner')
    : join(dist, 'browser.js');
  const runners = join(dist, 'runners.js');
  return { index, tasks, runners: existsSync(runners) ? runners : index };
}
