// Keeps Mocha warm: in place of running its test files once, it loads them again and again, with fresh modules.
const { join } = require('node:path');
const { isModuleNamespaceObject } = require('node:util/types');
const { getHeapStatistics } = require('node:v8');

/** @type {import('../warm.inside.cjs')} */
const { answer, hook, rememberSurroundings } = require(join(__dirname, 'warm.inside.cjs'));

/** @typedef {import('../warm').Pass} Pass */

// Taken now, since tests replace the clock.
const { uptime } = process;

/** @type {(main: any, setUp: string[], warm: { address: string, tmp: string }) => Promise<never>} */
module.exports = async (main, setUp, { address, tmp }) => {
  Object.assign(process.env, { TMPDIR: tmp, TMP: tmp, TEMP: tmp });
  const preloaded = new Set(Object.keys(require.cache));
  const start = rememberSurroundings(globalThis);
  // What a fault has left running may throw between two passes.
  process.on('uncaughtException', () => {}).on('unhandledRejection', () => {});

  /** @type {(files: string[], request: import('../warm').ReloadRequest, first?: Pass) => Promise<Pass>} */
  async function pass(files, request, first) {
    start.restorePage();
    start.restoreGlobals();
    forgetModules(preloaded);
    const started = uptime();
    hook?.begin(request);
    const options = { ...main.options, reporter: class {}, parallel: false, bail: first !== undefined };
    const mocha = new main.constructor(options);
    /** @type {Pass['tests']} */
    const results = first?.tests.map(({ name, file }) => ({ name, file, status: 'skipped' })) ?? [];
    const [alone, ...more] = new Set(request.only?.map((at) => results[at]?.file));
    mocha.files = files.filter((file) => !alone || more.length > 0 || file === alone || setUp.includes(file));
    const hasPassed = await run(mocha, results, request).catch(() => false);
    mocha.dispose();
    const isEndless = hook?.isEndless ?? false;
    hook?.begin({});
    return {
      tests: results,
      isBroken: !hasPassed && results.every(({ status }) => status !== 'failed'),
      ...{ isEndless, heapBytes: getHeapStatistics().used_heap_size },
      durationMs: 1000 * (uptime() - started),
    };
  }

  await answer(
    address,
    { files: main.files, typeTests: [] },
    async (/** @type {import('../warm').RunRequest} */ given) => {
      if (given.files.length === 0) return [];
      const wanted = new Set([...setUp, ...given.files]);
      const files = main.files.filter((/** @type {string} */ file) => wanted.has(file));
      const first = await pass(files, {});
      await answer(address, first, (request) => pass(files, request, first));
      // It is its own worker. The next must not meet what tests have left in packages, such as a stub.
      return process.exit(0);
    },
  );
  process.exit(0);
};

/** @param {Set<string>} preloaded */
function forgetModules(preloaded) {
  for (const [path, loaded] of Object.entries(require.cache)) {
    if (!preloaded.has(path) && !path.includes('node_modules')) delete require.cache[path];
    // Otherwise Mocha, as their parent, would hold on to those of every pass.
    else if (loaded) loaded.children = [];
  }
}

/**
 * A test keeps its place in `results`, whichever files are loaded with it. One that has none gets the next.
 * @type {(mocha: any, results: Pass['tests'], request: import('../warm').ReloadRequest) => Promise<boolean>}
 */
async function run(mocha, results, { only, last = Infinity }) {
  /** @type {Map<string, number[]>} */
  const free = new Map(mocha.files.map((/** @type {string} */ file) => [file, []]));
  results.forEach(({ file = '' }, at) => free.get(file)?.push(at));
  mocha.lazyLoadFiles(true).loadFiles();
  /** @type {Map<object, number>} */
  const places = new Map();
  const chosen = only && new Set(only);
  mocha.suite.eachTest((/** @type {any} */ test) => {
    const at = free.get(test.file)?.shift() ?? results.length;
    test.pending ||= at > last || chosen?.has(at) === false;
    places.set(test, at);
    results[at] = { name: test.titlePath().filter(Boolean).join(' > '), file: test.file, status: 'skipped' };
  });
  /** A retry is a copy of its test. @param {any} test */
  const placeOf = (test) => test && places.get(test.retriedTest?.() ?? test);
  const ends = (/** @type {string} */ status) => (/** @type {{ duration?: number }} */ test) =>
    Object.assign(results[placeOf(test)] ?? {}, { status, spentMs: test.duration });
  const enters = (/** @type {object | undefined} */ test) => hook && (hook.test = placeOf(test));
  const failures = await new Promise((resolve) =>
    mocha
      .run(resolve)
      .on('test', enters)
      .on('test end', () => enters(undefined))
      .on('pass', ends('passed'))
      .on('fail', ends('failed')),
  );
  // An ES module is not loaded a second time, and would then declare no tests.
  return (
    failures === 0 && ![...free.keys()].some((file) => isModuleNamespaceObject(require.cache[file]?.exports))
  );
}
