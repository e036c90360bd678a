// Keeps Mocha warm: in place of running its test files once, it loads one again and again, with fresh modules.
const { join } = require('node:path');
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
  let [hasMetFault, isSpoiled] = [false, false];

  /** @type {(file: string, request: import('../warm').ReloadRequest) => Promise<Pass>} */
  async function pass(file, request) {
    start.restoreGlobals();
    for (const path of Object.keys(require.cache))
      if (!preloaded.has(path) && !path.includes('node_modules')) delete require.cache[path];
    Object.defineProperty(process, 'codedecayTestFile', { value: file, configurable: true });
    const started = uptime();
    hook?.begin(request);
    const mocha = new main.constructor({ ...main.options, reporter: class {}, parallel: false, bail: true });
    /** @type {Map<object, Pass['tests'][number]>} */
    const tests = new Map();
    const hasPassed = await run(mocha, [...setUp, file], tests, request).catch(() => false);
    mocha.dispose();
    const isEndless = hook?.isEndless ?? false;
    hook?.begin({});
    hasMetFault ||= request.fault !== undefined;
    isSpoiled ||= hasMetFault && request.fault === undefined && !hasPassed;
    const results = [...tests.values()];
    return {
      tests: results,
      isBroken: !hasPassed && results.every(({ status }) => status !== 'failed'),
      ...{ isEndless, renews: 'modules', heapBytes: getHeapStatistics().used_heap_size },
      durationMs: 1000 * (uptime() - started),
    };
  }

  await answer(
    address,
    { files: [], typeTests: [] },
    async (/** @type {import('../warm').RunRequest} */ { files: [file] }) => {
      if (file) await answer(address, await pass(file, {}), (request) => pass(file, request));
      // There is no worker to replace, and a failed test may have left its stub in a package.
      if (isSpoiled) process.exit(0);
      return [];
    },
  );
  process.exit(0);
};

/** @type {(mocha: any, files: string[], tests: Map<object, Pass['tests'][number]>, request: import('../warm').ReloadRequest) => Promise<boolean>} */
async function run(mocha, files, tests, { only, last = Infinity }) {
  mocha.files = files;
  mocha.lazyLoadFiles(true).loadFiles();
  /** @type {Map<object, number>} */
  const places = new Map();
  mocha.suite.eachTest((/** @type {any} */ test) => {
    test.pending ||= tests.size > last || !(only?.includes(tests.size) ?? true);
    places.set(test, tests.size);
    tests.set(test, { name: test.titlePath().filter(Boolean).join(' > '), status: 'skipped' });
  });
  /** A retry is a copy of its test. @param {any} test */
  const firstOf = (test) => test.retriedTest?.() ?? test;
  const ends = (/** @type {string} */ status) => (/** @type {object} */ test) =>
    Object.assign(tests.get(firstOf(test)) ?? {}, { status });
  const enters = (/** @type {object | undefined} */ test) =>
    hook && (hook.test = test && places.get(firstOf(test)));
  const failures = await new Promise((resolve) =>
    mocha
      .run(resolve)
      .on('test', enters)
      .on('test end', () => enters(undefined))
      .on('pass', ends('passed'))
      .on('fail', ends('failed')),
  );
  // An ES module is not loaded a second time, and then declares no tests.
  return failures === 0 && tests.size > 0;
}
