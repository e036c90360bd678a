// Sees each use of the file system. It notes reads for the trace, and refuses a fault's writes outside the copy.
const fs = require('node:fs');
const { join, resolve } = require('node:path');
const {
  callerOf,
  intercept,
  isByTool,
  isUnder,
  landingOf,
  pathOf,
  requireAllowed,
} = require('./hook-shared.inside.cjs');

const { existsSync, lstatSync, readdirSync } = fs;
const DEVICE = /^\/dev\/(null|tty|stdout|stderr|fd\/\d+)$|^\\\\\.\\(nul|NUL|CON|CONOUT\$|pipe\\[^\\/]+)$/;
/** Packages expect that several processes fill these at once. */
const CACHE = /[\\/](node_modules|\.cache|Caches)[\\/]/;
const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fs.constants;

/** @param {import('./events').Hook} hook */
module.exports = (hook) => {
  const { own, caches, isCopy, refusesShared } = hook.settings;
  /** Folders outside that the tests have been allowed to make or to empty, and may therefore fill. @type {string[]} */
  const theirs = [];
  let isChecking = false;

  /** @type {(verb: string, given: unknown, options?: { followsLast?: boolean, ownsBelow?: string, appends?: boolean }) => void} */
  function changes(verb, given, { followsLast = true, ownsBelow, appends } = {}) {
    const named = pathOf(given);
    if (!named || DEVICE.test(named)) return;
    const path = landingOf(named, followsLast);
    if (caches.some((folder) => isUnder(folder, path)) || theirs.some((start) => path.startsWith(start)))
      return;
    if (isCopy && own.some((folder) => isUnder(folder, path))) return hook.note('write', path);
    const isBuilding = !isCopy && isByTool(hook);
    if (!isCopy) hook.note(isBuilding ? 'build' : 'write', path);
    // In a copy, what a tool writes to these has a place of its own.
    if (isBuilding && own.some((folder) => isUnder(folder, path)) && !path.includes('node_modules')) return;
    requireAllowed(hook, [[verb, path]], `${verb} ${path}`);
    // Runs can share a log, and each gets a temporary folder with a name of its own.
    if (refusesShared && !appends && ownsBelow !== '' && !CACHE.test(path) && !isByTool(hook)) {
      hook.note('port', path);
      throw Object.assign(new Error(`EACCES: CodeDecay runs tests alone that use ${path}`), {
        code: 'EACCES',
      });
    }
    if (ownsBelow !== undefined) theirs.push(join(path, ownsBelow));
  }

  /** @type {(given: unknown, isContent?: boolean, ending?: string) => void} */
  function reads(given, isContent = false, ending = '') {
    const named = pathOf(given);
    if (
      !named ||
      named === hook.settings.phase ||
      named.includes('node_modules') ||
      /^\/(proc|dev|sys)\//.test(named)
    )
      return;
    const [path, caller] = [resolve(named), callerOf()];
    if (caller === 'node:internal/modules/esm/load') hook.note('load', path);
    else if (!isByTool(hook, caller)) hook.note('read', path + ending);
    else if (isContent && !/\.[cm]?[jt]sx?$/.test(path) && isUnder(own[0] ?? '', path))
      hook.note('setting', path);
  }

  /** A folder that is copied onto another is written through each link in that one. @type {(from: string, to: string) => void} */
  function copiesOnto(from, to) {
    changes('write', to, { ownsBelow: existsSync(to) ? undefined : '/' });
    if (existsSync(to) && lstatSync(from, { throwIfNoEntry: false })?.isDirectory())
      for (const name of readdirSync(from)) copiesOnto(join(from, name), join(to, name));
  }

  /** @type {(flags: unknown) => boolean} */
  const isForWriting = (flags) =>
    typeof flags === 'number'
      ? (flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) !== 0
      : /^\w{0,2}[wa+]/.test(typeof flags === 'string' ? flags : '');
  const adding = (/** @type {unknown} */ flags) => ({ appends: flags === 'a' });
  const itself = { followsLast: false };

  /** @type {Record<string, (args: any[]) => void>} */
  const operations = {
    'writeFile truncate': ([path, , options]) => changes('write', path, adding(options?.flag)),
    appendFile: ([path]) => changes('write', path, adding('a')),
    open: ([path, flags]) =>
      isForWriting(flags) ? changes('write', path, adding(flags)) : reads(path, true),
    readFile: ([path, options]) => (isForWriting(options?.flag) ? changes('write', path) : reads(path, true)),
    'stat lstat access exists readlink': ([path]) => reads(path),
    'readdir opendir': ([path, options]) => reads(path, false, options?.recursive ? '/**' : '/*'),
    glob: ([, options]) => reads(options?.cwd ?? '.', false, '/**'),
    'chmod chown utimes': ([path]) => changes('change', path),
    'lchmod lchown lutimes': ([path]) => changes('change', path, itself),
    'unlink rmdir rm': ([path, options]) =>
      options?.recursive
        ? changes('delete all of', path, { ...itself, ownsBelow: '/' })
        : changes('delete', path, itself),
    mkdir: ([path]) => existsSync(path) || changes('create', path, { ownsBelow: '/' }),
    'mkdtemp mkdtempDisposable': ([prefix]) =>
      changes('create', `${pathOf(prefix)}`.replace(/[\\/]$/, '$&*'), { ownsBelow: '' }),
    rename: ([from, to]) => [changes('move', from, itself), changes('write', to, itself)],
    copyFile: ([from, to]) => [reads(from), changes('write', to)],
    cp: ([from, to]) => [reads(from), copiesOnto(pathOf(from) ?? '', pathOf(to) ?? '')],
    // Whoever has a second name for a file can write to it.
    link: ([from, to]) => [changes('link to', from), changes('write', to, itself)],
    symlink: ([, path]) => changes('write', path, itself),
  };

  for (const [names, check] of Object.entries(operations)) {
    /** @param {any[]} args */
    const before = (args) => {
      if (isChecking) return;
      isChecking = true;
      try {
        check(args);
      } finally {
        isChecking = false;
      }
    };
    for (const name of names.split(' ')) {
      intercept(fs, `${name}Sync`, before);
      intercept(fs, name, before, (error, args) => process.nextTick(args.at(-1), error));
      intercept(fs.promises, name, before, (error) => Promise.reject(error));
    }
  }
};
