// The parts of a warm runner that are the same in Jest and Vitest. warm.ts has the messages.
const { connect } = require('node:net');
const { createInterface } = require('node:readline');
const { getHeapStatistics, setFlagsFromString } = require('node:v8');
const { runInNewContext } = require('node:vm');
const { rememberNode, rememberSurroundings } = require('./surroundings.inside.cjs');
const watchWaits = require('./waits.inside.cjs');

/** @typedef {import('./warm').ReloadRequest} ReloadRequest */
/** @typedef {import('./warm').Pass} Pass */

// Taken now, since tests replace them.
const [{ uptime }, { parse, stringify }] = [process, JSON];

/** @type {import('./warm').InsideHook | undefined} Absent where a launcher has dropped it. */
const hook = /** @type {any} */ (process).codedecay?.();

/**
 * Says hello, and answers each request until the socket is closed.
 * @type {(address: string, hello: object, handle: (request: any) => Promise<unknown>) => Promise<void>}
 */
async function answer(address, hello, handle) {
  const socket = connect(address);
  /** @type {(number: number, message: unknown) => unknown} */
  const send = (number, message) => socket.write(`${stringify([number, message])}\n`);
  send(0, hello);
  for await (const line of createInterface({ input: socket })) {
    const [number, request] = parse(line);
    handle(request).then(
      (message) => send(number, message),
      () => socket.destroy(),
    );
  }
  socket.destroy();
}

/**
 * Gives a function that collects the garbage once the heap has this size, and then whenever it has grown by half.
 * V8 would let it grow fourfold before it looked.
 * @type {(atBytes: number) => () => void}
 */
const sweeper = (atBytes) => () => {
  if (getHeapStatistics().used_heap_size < atBytes) return;
  if (!globalThis.gc) setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  // Later sandboxes would get it as a global.
  if (!globalThis.gc) setFlagsFromString('--no-expose-gc');
  atBytes = Math.max(atBytes, 1.5 * getHeapStatistics().used_heap_size);
};

/** Follows one pass over a test file, and says which of its tests run. */
class Follower {
  /** @type {Map<object, Pass['tests'][number]>} */
  tests = new Map();
  hasFailed = false;
  started = uptime();
  /** When the last test passed. A limit that has failed the next one, or a hook before it, has run out since. */
  passed = this.started;
  hasConcurrent = false;

  /** @param {ReloadRequest} [request] Without one, this is the first pass, in which all run. */
  constructor(request) {
    this.request = request;
    this.limits = { cutMs: request?.testLimitMs ?? Infinity, realMs: 0 };
  }

  /** The time limit of this pass, in place of one of the runner's. @param {number} realMs */
  limitFor(realMs) {
    this.limits.realMs = Math.max(this.limits.realMs, realMs);
    return Math.min(realMs, this.limits.cutMs);
  }

  /** @type {(test: { concurrent?: boolean, fails?: boolean, failing?: boolean }, name: string) => boolean} */
  starts(test, name) {
    // It has failed, and the runner retries it.
    if (this.tests.has(test)) return !(this.hasFailed = false);
    const { only, last = Infinity } = this.request ?? {};
    const at = this.tests.size;
    this.tests.set(test, { name, status: 'skipped', isMeantToFail: test.fails || test.failing });
    const runs = !this.request || (!this.hasFailed && at <= last && (only?.includes(at) ?? true));
    this.hasConcurrent ||= Boolean(test.concurrent);
    // Nothing tells which of several tests that run at once has called some code.
    if (hook && runs) hook.test = test.concurrent ? undefined : at;
    return runs;
  }

  /** @type {(test: object, status: Pass['tests'][number]['status']) => void} */
  ends(test, status) {
    Object.assign(this.tests.get(test) ?? {}, { status });
    this.hasFailed ||= status === 'failed';
    if (status === 'passed' && !this.hasFailed) this.passed = uptime();
    if (hook) hook.test = undefined;
  }

  /** @type {(hasPassed: boolean) => Pass} */
  result(hasPassed) {
    const [durationMs, { cutMs, realMs }] = [1000 * (uptime() - this.started), this.limits];
    const failingMs = this.hasFailed && !this.hasConcurrent ? 1000 * (uptime() - this.passed) : durationMs;
    return {
      tests: [...this.tests.values()],
      isBroken: !hasPassed && !this.hasFailed,
      isEndless: hook?.isEndless ?? false,
      heapBytes: getHeapStatistics().used_heap_size,
      durationMs,
      // A timer may come a little early.
      isCut: !hasPassed && cutMs < realMs && failingMs >= 0.9 * cutMs,
    };
  }
}

/**
 * Keeps a worker for reloads, after its first pass.
 * @param {string} address
 * @param {{ first: Pass, global: any, start: ReturnType<typeof rememberSurroundings> }} state
 * @param {() => void} unmock Takes back the runner's own mocks and fake timers, which know the globals that they replaced.
 * @param {(follower: Follower) => Promise<boolean>} reload Tells whether the file passed.
 */
async function serveReloads(address, { first, global, start }, unmock, reload) {
  unmock();
  const afterFirst = Object.getOwnPropertyDescriptors(global);
  const variables = { ...global.process.env };
  /** @type {boolean | undefined} */
  let renewsGlobals;

  /** @param {ReloadRequest} request */
  async function pass(request) {
    unmock();
    start.restorePage();
    if (renewsGlobals !== false) start.restoreGlobals();
    const follower = new Follower(request);
    hook?.begin(request);
    const endWatch = request.watchesWaits ? watchWaits(follower.limits) : undefined;
    const result = follower.result(await reload(follower).catch(() => false));
    result.isStuck = endWatch?.();
    hook?.begin({});
    return result;
  }

  await answer(address, first, async (/** @type {ReloadRequest} */ request) => {
    const result = await pass(request);
    if (request.fault !== undefined || renewsGlobals !== undefined) return result;
    renewsGlobals = !result.isBroken && !result.tests.some(({ status }) => status === 'failed');
    if (renewsGlobals) return result;
    // A package that stays loaded sets its globals only once.
    for (const key of Reflect.ownKeys(afterFirst))
      Reflect.defineProperty(global, key, afterFirst[/** @type {string} */ (key)] ?? {});
    Object.assign(global.process.env, variables);
    return { ...(await pass(request)), voidsEarlier: true };
  });
}

module.exports = { answer, Follower, hook, rememberNode, rememberSurroundings, serveReloads, sweeper };
