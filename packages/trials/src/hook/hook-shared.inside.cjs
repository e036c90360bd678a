// What the parts of the hook have in common: where a path leads, who called, and what is allowed.
const { createHash } = require('node:crypto');
const { readFileSync, readlinkSync, realpathSync } = require('node:fs');
const { basename, dirname, isAbsolute, join, resolve, sep } = require('node:path');
const { fileURLToPath } = require('node:url');

/** @typedef {import('./events').Hook} Hook */

// Taken now, since tests replace them.
const [{ stringify }, { cwd }] = [JSON, process];

/** Runners and compilers. What they do by themselves is no part of a test. */
const TOOL =
  /node_modules[\\/](@jest|jest[\w-]*|ts-jest|babel[\w-]*|@babel|@swc|@swc-node|typescript|ts-node|tsx|esbuild|rolldown|rollup|vite|vite-node|vitest|@vitest|karma[\w-]*|mocha|ava|c8|@nx|nx)[\\/]|^node:internal\/(modules|test_runner)/;

/** @type {(folder: string, path: string) => boolean} */
const isUnder = (folder, path) => path === folder || path.startsWith(folder + sep);

/** An argument as an absolute path that is not yet tidied, since `link/..` is not `.`. @param {unknown} given */
function pathOf(given) {
  const isUrl = typeof given === 'object' && given !== null && 'href' in given;
  if (typeof given !== 'string' && !isUrl && !ArrayBuffer.isView(given)) return undefined;
  const text = isUrl ? fileURLToPath(String(given.href)) : String(given);
  return isAbsolute(text) ? text : cwd() + sep + text;
}

/**
 * Where an operation on a path lands, through any links. The path need not exist.
 * @type {(path: string, followsLast: boolean, depth?: number) => string}
 */
function landingOf(path, followsLast, depth = 0) {
  if (dirname(path) === path || depth > 200) return resolve(path);
  const follows = followsLast || /[\\/]\.{0,2}$/.test(path);
  try {
    if (follows) return realpathSync.native(path);
  } catch {
    // It is not there yet, or is a link to what is not.
  }
  const own = join(landingOf(dirname(path), true, depth + 1), basename(path));
  try {
    return follows ? landingOf(resolve(dirname(own), readlinkSync(own)), true, depth + 1) : own;
  } catch {
    return own;
  }
}

/** The nearest file on the stack that is a tool's or the workspace's own. Other packages act for one of those. */
function callerOf() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  // These fail quietly where `Error` is frozen.
  Reflect.set(Error, 'prepareStackTrace', (/** @type {Error} */ _, /** @type {unknown} */ frames) => frames);
  Reflect.set(Error, 'stackTraceLimit', 24);
  const frames = /** @type {NodeJS.CallSite[]} */ (/** @type {unknown} */ (new Error().stack));
  Reflect.set(Error, 'prepareStackTrace', prepareStackTrace);
  Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  // The stack is text while another one is being formatted: a tool is reading a source map for that.
  if (!Array.isArray(frames)) return 'node:internal/modules';
  return frames
    .map((frame) => frame.getFileName() ?? 'node:')
    .find((file) => TOOL.test(file) || !/^node:|node_modules|\.inside\.\w+$/.test(file));
}

/** Whether a runner or a compiler makes the current call, and not the tests or the code that they run. @param {Hook} hook */
function isByTool(hook, caller = callerOf()) {
  return caller ? TOOL.test(caller) : hook.testFile() === undefined;
}

/** An early start gives up before it touches what the tests in the workspace may be using. @param {Hook} hook */
function yieldIfEarly(hook) {
  if (readFileSync(hook.settings.phase, 'utf8') === 'early' && !isByTool(hook))
    process.kill(process.pid, 'SIGKILL');
}

/**
 * Decides about something that reaches outside the copy. Until a fault has run in this process, it is what the
 * tests do anyway, and is noted as allowed. From then on, only that is.
 * @type {(hook: Hook, names: unknown[], description: string) => void}
 */
function requireAllowed(hook, names, description) {
  yieldIfEarly(hook);
  const { allowed = '', log, phase } = hook.settings;
  const hasMetFault = hook.settings.hasMetFault || readFileSync(phase, 'utf8') === 'faulty';
  const digests = names.map((name) =>
    createHash('sha256').update(stringify(name)).digest('hex').slice(0, 20),
  );
  if (!hasMetFault) return digests.forEach((digest) => hook.note('allow', digest));
  try {
    // For bytes, Node would call parts of `fs` that a test may have replaced.
    const isIn = (/** @type {string} */ file) =>
      digests.some((digest) => readFileSync(file, 'utf8').includes(digest));
    if (isIn(allowed) || isIn(log)) return;
  } catch {
    // No control comes this way, so an error of the guard's own would pass for a kill.
  }
  hook.note('refusal', description);
  throw Object.assign(new Error(`EACCES: CodeDecay does not let a fault ${description}`), { code: 'EACCES' });
}

/** What lies behind `fs`, and its calls as they were, once a package has asked for it. @type {Record<string, unknown>[]} */
let natives = [];
const { binding } = /** @type {any} */ (process);
intercept(process, 'binding', ([name]) => {
  if (name === 'fs' && natives.length === 0) natives = [binding(name), { ...binding(name) }];
});

/** mock-fs replaces the native calls behind all of `fs`, also those of the hook. @param {() => unknown} work */
function onRealDisk(work) {
  const [current, real] = natives;
  if (!current || !real) return work();
  const replaced = Object.entries(current).filter(([name, call]) => name in real && call !== real[name]);
  for (const [name] of replaced) current[name] = real[name];
  try {
    return work();
  } finally {
    for (const [name, fake] of replaced) current[name] = fake;
  }
}

/**
 * Has `before` see each call of a function first. It may change the arguments, or throw.
 * @type {(owner: any, name: string, before: (args: any[], self: any) => void, fail?: (error: unknown, args: any[]) => unknown) => void}
 */
function intercept(owner, name, before, fail) {
  if (typeof owner[name] !== 'function') return;
  owner[name] = new Proxy(owner[name], {
    apply(original, self, args) {
      try {
        onRealDisk(() => before(args, self));
      } catch (error) {
        if (fail) return fail(error, args);
        throw error;
      }
      return Reflect.apply(original, self, args);
    },
    construct(original, args, target) {
      onRealDisk(() => before(args, undefined));
      return Reflect.construct(original, args, target);
    },
  });
}

module.exports = {
  callerOf,
  intercept,
  isByTool,
  isUnder,
  landingOf,
  onRealDisk,
  pathOf,
  requireAllowed,
  stringify,
  yieldIfEarly,
};
