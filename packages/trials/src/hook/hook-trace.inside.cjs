// Notes the modules that are loaded, the ports and servers that are used, and the secrets that tests set.
const { existsSync } = require('node:fs');
const Module = require('node:module');
const net = require('node:net');
const { isAbsolute, join, relative, resolve } = require('node:path');
const { fileURLToPath } = require('node:url');
const vm = require('node:vm');
const { intercept, isByTool, isUnder, yieldIfEarly } = require('./hook-shared.inside.cjs');

/** @typedef {import('./events').Hook} Hook */

/** @param {Hook} hook */
module.exports = (hook) => {
  noteModules(hook);
  noteServers(hook);
  noteSecrets(hook);
  if (hook.settings.isCopy) leadIntoCopy(hook);
};

/** @param {Hook} hook */
function noteModules(hook) {
  /** @type {(name: unknown, kind?: 'load' | 'setting') => void} The name is a path or a URL, perhaps with a query. */
  function loads(name, kind = 'load') {
    if (typeof name !== 'string' || name.includes('node_modules')) return;
    const [place = '', query = ''] = name.split('?');
    const path = place.startsWith('file:') ? fileURLToPath(place) : place;
    if (isAbsolute(path)) hook.note(/\braw\b/.test(query) ? 'read' : kind, path);
  }
  /** @param {any[]} args */
  const compiles = (args) => loads(args.at(-1)?.filename ?? args.at(-1)?.identifier);
  for (const name of ['Script', 'SourceTextModule', 'compileFunction', 'runInThisContext', 'runInContext'])
    intercept(vm, name, compiles);
  // A runner with a preload has a loader of its own for tests. What Node loads there serves all of them.
  const { preload, testFile } = hook.settings;
  intercept(Module.prototype, 'load', ([path]) => loads(path, preload && !testFile ? 'setting' : 'load'));
  // Node reads these before any hook is loaded.
  for (const [, file = ''] of process.execArgv.join('\0').matchAll(/--env-file[\w-]*[=\0]([^\0]+)/g))
    hook.note('setting', resolve(file));
}

/** A fixed port is one that another trial may want, and so is a server that this one did not start. @param {Hook} hook */
function noteServers(hook) {
  /** @param {any} given A port, a socket's path, or options with either. */
  const addressOf = (given) => {
    const address = typeof given === 'object' ? (given?.path ?? given?.port) : given;
    const isOwn = hook.settings.own.some((folder) => isUnder(folder, String(address)));
    return (
      ['string', 'number'].includes(typeof address) && String(address) !== '0' && !isOwn && String(address)
    );
  };
  /** @type {(kind: 'port' | 'connect', address: string) => void} */
  function uses(kind, address) {
    yieldIfEarly(hook);
    hook.note(kind, address);
  }
  intercept(net.Server.prototype, 'listen', ([given], server) => {
    const address = addressOf(given);
    if (address && !isByTool(hook)) uses('port', address);
    server.prependOnceListener('listening', () => {
      const served = addressOf(server.address()) || '';
      if (!address) hook.freePorts.add(served);
      hook.note('serve', served);
    });
  });
  intercept(net.Socket.prototype, 'connect', ([given]) => {
    const address = addressOf([given].flat()[0]);
    if (address && !address.includes('codedecay') && !isByTool(hook)) uses('connect', address);
  });
}

/** A test may set a variable and take it back at once, so we look whenever anyone uses them, within reason. @param {Hook} hook */
function noteSecrets(hook) {
  const isSecret = new RegExp(hook.settings.secretNames, 'i');
  const { uptime } = process;
  let { env } = process;
  const given = new Set(Object.values(env));
  let [looks, isLooking] = [0, false];

  hook.noteSecrets = (variables = env) => {
    for (const name of Object.keys(variables))
      if (isSecret.test(name) && !given.has(variables[name]))
        hook.note('secret', `${name}=${variables[name]}`);
  };
  Object.defineProperty(process, 'env', {
    configurable: true,
    enumerable: true,
    get() {
      if (looks < 200 + 200 * uptime() && hook.settings.fault === undefined) look();
      return env;
    },
    set(other) {
      look();
      env = other;
    },
  });
  // Node's own mocks can put back only a plain value.
  if (env['NODE_TEST_CONTEXT'] && parseInt(process.versions.node) >= 22)
    intercept(require('node:test').mock.constructor.prototype, 'property', ([owner, name, mocked]) => {
      if (owner !== process || name !== 'env') return;
      hook.noteSecrets({ ...mocked });
      Object.defineProperty(process, 'env', { value: env, writable: true });
    });
  function look() {
    if (isLooking) return;
    isLooking = true;
    looks++;
    hook.noteSecrets(env ?? {});
    isLooking = false;
  }
  process.on('exit', look);
}

/** An installed package lies in the real workspace, and may find that one's files from there. @param {Hook} hook */
function leadIntoCopy({ settings: { original, own } }) {
  const resolver = /** @type {{ _resolveFilename(...args: unknown[]): string }} */ (
    /** @type {unknown} */ (Module)
  );
  const { _resolveFilename: resolveFilename } = resolver;
  resolver._resolveFilename = function (...args) {
    const path = resolveFilename.apply(this, args);
    if (!isUnder(original, path) || /node_modules|\.inside\.\w+$/.test(path)) return path;
    const copied = join(own[0] ?? '', relative(original, path));
    return existsSync(copied) ? copied : path;
  };
}
