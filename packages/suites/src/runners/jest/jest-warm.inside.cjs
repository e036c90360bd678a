// Keeps Jest warm: in place of running its test files once, it runs them as often as it is asked, in this process.
const { existsSync, readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');

/** @type {import('../warm.inside.cjs')} */
const { answer, Follower, hook, rememberNode, rememberSurroundings, serveReloads, sweeper } = require(
  join(__dirname, 'warm.inside.cjs'),
);

/** Each test file leaves its whole sandbox as garbage. */
const sweep = sweeper(400_000_000);

/** @typedef {import('@codedecay/core').TestResult} Result */
/** @typedef {import('./jest-circus.inside.cjs').Framework} Framework */

/** @type {(globalConfig: object, address: string) => void} */
module.exports = (globalConfig, address) => {
  const core = createRequire(require.main?.filename ?? __filename).resolve('@jest/core');
  const Runner = createRequire(core)('jest-runner').default;
  const { runTests } = Runner.prototype;
  const circus = /** @type {any} */ (process).codedecayJest?.() ?? {};
  const typeChecks = new TypeChecks();
  const restoreNode = rememberNode();

  /** @type {(tests: { path: string, context: any }[], watcher: unknown) => Promise<void>} */
  Runner.prototype.runTests = (tests, watcher) =>
    answer(address, { files: tests.map(({ path }) => path), typeTests: [], isLazy: true }, async (given) => {
      /** @type {import('../warm').RunRequest} */
      const { files, changed, skipsTests, reloads, skipsTypes, bails } = given;
      typeChecks.update(changed, !skipsTypes);
      if (files.length === 0) return [];
      /** @type {Result[]} */
      const results = [];
      const runner = new Runner(skipsTests ? { ...globalConfig, testNamePattern: '(?!)' } : globalConfig, {});
      runner.on('test-file-success', (/** @type {any[]} */ [{ path }, result]) =>
        results.push(...resultsOf(path, result)),
      );
      runner.on('test-file-failure', (/** @type {any[]} */ [{ path }, error]) =>
        results.push(broken(path, error)),
      );

      restoreNode();
      hook?.begin({});
      /** @type {(run: Framework, path: string, ...args: Parameters<Framework>) => unknown} */
      circus.around = (run, path, ...args) => {
        typeChecks.attach();
        if (bails) skipAfterFailure(args[2]);
        return reloads ? reloading(address)(run, path, ...args) : run(...args);
      };
      for (const test of tests.filter(({ path }) => files.includes(path))) {
        if (bails && results.some(({ status }) => status === 'failed' || status === 'broken')) break;
        await runTests.call(runner, [test], watcher, { serial: true });
      }
      setImmediate(sweep);
      return results;
    });
};

/** Jest's own `bail` waits for the end of the file, in which each test may sit out its limit. @param {any} environment */
function skipAfterFailure(environment) {
  const { global, handleTestEvent } = environment;
  let hasFailed = false;
  /** @type {(event: any, state: unknown) => unknown} */
  environment.handleTestEvent = (event, state) => {
    if (event.name === 'test_start' && hasFailed) event.test.mode = 'skip';
    // A test that is retried may yet pass.
    if (event.name === 'test_done' && !global[Symbol.for('RETRY_TIMES')])
      hasFailed ||= event.test.errors.length > 0;
    return handleTestEvent.call(environment, event, state);
  };
}

/** @type {(file: string, error: any) => Result} */
const broken = (file, error) => ({
  name: file,
  file,
  status: 'broken',
  message: String(error?.message ?? error),
});

/** @type {(file: string, result: import('@jest/test-result').TestResult) => Result[]} */
function resultsOf(file, { testResults, testExecError }) {
  const tests = testResults.map(({ ancestorTitles, title, status, failureMessages }) => ({
    name: [...ancestorTitles, title].filter(Boolean).join(' > '),
    file,
    status: status === 'passed' || status === 'failed' ? status : /** @type {const} */ ('skipped'),
    message: failureMessages[0],
  }));
  return testExecError ? [...tests, broken(file, testExecError)] : tests;
}

/** @type {(compiler: any) => Map<string, string> | undefined} */
const textsOf = (compiler) => compiler._fileContentCache ?? compiler._fileContents;

/**
 * The first update of a file only gives it a version, and keeps the text that the service started with.
 * @type {(compiler: any, text: string, path: string) => void}
 */
function tell(compiler, text, path) {
  const texts = textsOf(compiler);
  if (!texts || texts.get(path) === text) return;
  if (!texts.has(path)) texts.set(path, '');
  compiler._updateMemoryCache(text, path);
  compiler._updateMemoryCache(text, path);
}

/** ts-jest checks types with one service for all files, which hears of an edit only when it compiles that file. */
class TypeChecks {
  isOn = true;
  /** @type {Set<any>} */
  compilers = new Set();
  /** @type {Set<unknown>} */
  patched = new Set();

  /** @type {(changed: string[], isOn: boolean) => void} */
  update(changed, isOn) {
    this.isOn = isOn;
    for (const compiler of this.compilers)
      for (const path of changed.filter((one) => textsOf(compiler)?.has(one) && existsSync(one)))
        tell(compiler, readFileSync(path, 'utf8'), path);
  }

  /** Jest loads its transformers only just before a test file. */
  attach() {
    const { compilers } = this;
    const isOn = () => this.isOn;
    for (const path of Object.keys(require.cache).filter((one) => /ts-jest.*ts-compiler\.js$/.test(one))) {
      const { prototype } = require(path).TsCompiler;
      if (this.patched.has(prototype)) continue;
      this.patched.add(prototype);
      // It would read each file only once, and hand that text to Jest as today's.
      prototype._getFileContentFromCache = (/** @type {string} */ file) => readFileSync(file, 'utf8');
      const { getCompiledOutput } = prototype;
      /** @param {[string, string, unknown]} args */
      prototype.getCompiledOutput = function (...args) {
        compilers.add(this);
        tell(this, args[0], args[1]);
        if (!isOn()) this.configSet.shouldReportDiagnostics = () => false;
        try {
          return getCompiledOutput.apply(this, args);
        } finally {
          delete this.configSet.shouldReportDiagnostics;
        }
      };
    }
  }
}

/** @type {(address: string) => (run: Framework, circus: string, ...args: Parameters<Framework>) => Promise<unknown>} */
const reloading = (address) => async (run, circus, globalConfig, given, environment, runtime, path) => {
  const { global, handleTestEvent } = environment;
  const config = { ...given, testLocationInResults: false };
  const forgetHandlers = handlersOf(runtime, global, circus);
  let follower = new Follower();
  /** @type {ReturnType<typeof rememberSurroundings> | undefined} */
  let start;
  /** @type {Record<string, any> | undefined} */
  let fresh;

  /** @type {(event: any, state: any) => unknown} */
  environment.handleTestEvent = (event, state) => {
    const { name, test } = event;
    if (name === 'setup') {
      start ??= rememberSurroundings(global, { reloadsPackages: true });
      fresh ??= { root: { ...state.rootDescribeBlock }, testTimeout: state.testTimeout };
      state.testTimeout = follower.limitFor(fresh['testTimeout']);
      const root = { ...fresh['root'], children: [], hooks: [], tests: [] };
      Object.assign(state, {
        rootDescribeBlock: root,
        currentDescribeBlock: root,
        currentlyRunningTest: null,
      });
      Object.assign(state, { hasStarted: false, hasFocusedTests: false, unhandledErrors: [] });
    }
    if (name === 'test_start' && !follower.starts(test, nameOf(test))) test.mode = 'skip';
    if (name === 'test_done') follower.ends(test, test.errors.length > 0 ? 'failed' : 'passed');
    return handleTestEvent.call(environment, event, state);
  };

  const hasPassed = (/** @type {any} */ result) => result.numFailingTests === 0 && !result.testExecError;
  const result = await run({ ...globalConfig }, config, environment, runtime, path);
  // What a fault has left running may throw between two passes.
  const ignore = () => {};
  process.on('uncaughtException', ignore).on('unhandledRejection', ignore);
  const state = {
    first: follower.result(hasPassed(result)),
    global,
    start: start ?? rememberSurroundings(global),
  };
  const unmock = () => {
    runtime.enterTestCode?.();
    runtime.restoreAllMocks();
    for (const timers of [environment.fakeTimers, environment.fakeTimersModern]) timers?.useRealTimers();
  };
  await serveReloads(address, state, unmock, async (next) => {
    follower = next;
    runtime.resetModules();
    forgetHandlers();
    for (const file of config.setupFiles) {
      const setUp = runtime.unstable_shouldLoadAsEsm(file)
        ? await runtime.unstable_importModule(file)
        : runtime.requireModule(file);
      if (typeof setUp === 'function') await setUp();
    }
    return hasPassed(await run(globalConfig, config, environment, runtime, path));
  });
  process.off('uncaughtException', ignore).off('unhandledRejection', ignore);
  return result;
};

/**
 * Each pass adds its own listeners to jest-circus. This returns what takes them off again.
 * @type {(runtime: any, global: any, circus: string) => () => void}
 */
function handlersOf(runtime, global, circus) {
  if (/build[\\/]runner\.js$/.test(circus)) return () => (global[Symbol.for('EVENT_HANDLERS')].length = 2);

  // Jest 29 keeps its list to itself, so it gets listeners that stay, and that pass on to those of the pass.
  const state = runtime.requireInternalModule(join(circus, '../build/state.js'));
  const { addEventHandler } = state;
  /** @type {Function[]} */
  const handlers = [];
  let added = 0;
  state.addEventHandler = (/** @type {Function} */ handler) => {
    const at = handlers.push(handler) - 1;
    if (at === added && ++added)
      addEventHandler((/** @type {unknown[]} */ ...args) => handlers[at]?.(...args));
  };
  return () => (handlers.length = 0);
}

/** @type {(block: { name: string, parent?: any }) => string} */
function nameOf({ name, parent }) {
  return [parent?.parent && nameOf(parent), name].filter(Boolean).join(' > ');
}
