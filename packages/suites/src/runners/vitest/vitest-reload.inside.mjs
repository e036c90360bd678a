// Vitest's own runner, which stays after a test file has run, and loads it again as often as it is asked.
import { createRequire } from 'node:module';
import { nameOf, statusOf } from './vitest-results.inside.mjs';

/** @typedef {import('./vitest-results.inside.mjs').Task} Task */

const { address, warm, index, tasks, runners } = JSON.parse(process.env['CODEDECAY_RELOAD'] ?? '');
/** @type {import('../warm.inside.cjs')} */
const { Follower, rememberSurroundings, serveReloads } = createRequire(warm)(warm);
const vitest = await import(/* @vite-ignore */ index);
const { startTests } = await import(/* @vite-ignore */ tasks);
const TestRunner = vitest.TestRunner ?? (await import(/* @vite-ignore */ runners)).VitestTestRunner;

/** @type {any} */
const global = globalThis;
const HOOKS = ['beforeAll', 'afterAll', 'beforeEach', 'afterEach'];
/** What a reload says would reach the reporters as more tests. */
const SILENT = { onTaskUpdate: undefined, onCollected: undefined, onCollectStart: undefined };

export default class extends TestRunner {
  follower = new Follower();
  /** An installed package stays loaded, and so adds its hooks only once. @type {(() => void)[]} */
  packageHooks = [];
  /** @type {ReturnType<typeof rememberSurroundings> | undefined} */
  start;

  onBeforeCollect() {
    if (this.follower.request) return;
    for (const name of HOOKS.filter((one) => global[one])) {
      const add = global[name];
      global[name] = (/** @type {unknown[]} */ ...args) => {
        const caller = String(new Error().stack).split('\n')[2] ?? '';
        if (!this.follower.request && caller.includes('node_modules'))
          this.packageHooks.push(() => add(...args));
        return add(...args);
      };
    }
    this.start = rememberSurroundings(global);
  }

  /** @type {(path: string, source: string) => unknown} */
  importFile(path, source) {
    if (this.follower.request && source === 'collect') for (const add of this.packageHooks) add();
    return super.importFile(path, source);
  }

  /** @param {Task} test */
  async onBeforeRunTask(test) {
    if (!this.follower.starts(test, nameOf(test))) test.mode = 'skip';
    await super.onBeforeRunTask?.(test);
  }

  /** @param {Task} test */
  onAfterRunTask(test) {
    this.follower.ends(test, statusOf(test));
    return super.onAfterRunTask?.(test);
  }

  /** @param {Task[]} files */
  async onAfterRunFiles(files) {
    await super.onAfterRunFiles?.(files);
    const [file] = files;
    if (!file || !this.start) return;
    const first = this.follower.result(file.result?.state !== 'fail');
    allowNewTestBed();
    const quiet = Object.assign(Object.create(this), SILENT, { onAfterRunFiles: super.onAfterRunFiles });
    const unmock = () => vitest.vi.useRealTimers().restoreAllMocks().unstubAllGlobals().unstubAllEnvs();
    await serveReloads(address, { first, global, start: this.start }, unmock, async (follower) => {
      quiet.follower = this.follower = follower;
      forgetModules(follower.request?.changed ?? []);
      for (const limit of ['testTimeout', 'hookTimeout'])
        vitest.vi.setConfig({ [limit]: follower.limitFor(this.config[limit]) });
      const [again] = await startTests([file.filepath], quiet);
      return again.result?.state !== 'fail';
    });
  }
}

/** Angular stays loaded, and would refuse the set-up file's second call. */
function allowNewTestBed() {
  const { moduleCache, evaluatedModules } = global.__vitest_worker__;
  for (const [id, { exports }] of evaluatedModules?.idToModuleMap ?? moduleCache) {
    if (!/@angular\/core\/.*testing\.mjs/.test(id) || !exports) continue;
    const bed = exports.getTestBed();
    const start = bed.initTestEnvironment.bind(bed);
    bed.initTestEnvironment = (/** @type {unknown[]} */ ...args) => {
      bed.resetTestEnvironment();
      start(...args);
    };
  }
}

/** What Vitest does between two files that share a worker. @param {string[]} changed */
function forgetModules(changed) {
  const { mockMap, moduleCache, evaluatedModules } = global.__vitest_worker__;
  vitest.vi.resetModules().resetConfig();
  global.__vitest_mocker__?.reset?.();
  mockMap?.clear();
  for (const [id, module] of evaluatedModules?.idToModuleMap ?? moduleCache) {
    if (!id.startsWith('mock:') && !changed.includes(id.split('?')[0])) continue;
    if (evaluatedModules) evaluatedModules.invalidateModule(module);
    else moduleCache.delete(id);
  }
}
