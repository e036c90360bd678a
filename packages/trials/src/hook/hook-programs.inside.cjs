// Sees each program that is started. Node gets the hook too. Any other, a fault may start only as the tests do.
const processes = require('node:child_process');
const { basename } = require('node:path');
const {
  callerOf,
  intercept,
  isByTool,
  isUnder,
  landingOf,
  pathOf,
  requireAllowed,
  yieldIfEarly,
} = require('./hook-shared.inside.cjs');

/** It gives its browser a random id. The tests run in that browser, so no fault has a say in how it starts. */
const KARMA = /node_modules[\\/]karma[\w-]*[\\/]/;

/** Node's own sandbox would not let the hook load, so it counts as another program. */
const SANDBOX = /\bnode(\.exe)?"?( -\S+)* --(experimental-)?permission /;

/** A repository that a test makes has other commits each time. @param {string[]} line */
function withoutOwnCommits(line) {
  const [folder, program = ''] = line;
  const isOwn = folder === '<own>' && /^git(\.exe)?$/.test(basename(program));
  return isOwn ? line.map((word) => word.replace(/^[\da-f]{7,64}$/, '<commit>')) : line;
}

/**
 * @param {import('./events').Hook} hook
 * @param {(env: NodeJS.ProcessEnv) => NodeJS.ProcessEnv} withHook
 */
module.exports = (hook, withHook) => {
  const { own, isCopy } = hook.settings;
  const escaped = own.map((folder) => folder.replace(/[^\w/]/g, '\\$&'));
  const OWN_NAME = new RegExp(`(${escaped.join('|')})[\\w./@+-]*`, 'g');

  /** A name within the trial's own places may differ, as long as no link leads it out of them. @param {string} text */
  const withoutOwnNames = (text) =>
    text.replace(OWN_NAME, (path) => {
      const landing = landingOf(path, true);
      // A copy has no packages of its own, so the workspace's go by their real names.
      const isOwn = isCopy
        ? own.some((folder) => isUnder(folder, landing))
        : !landing.includes('node_modules');
      return isOwn ? '<own>' : landing;
    });

  /** A server that this process has started on a free port has another one each time. @param {string} text */
  const withoutOwnPorts = (text) =>
    text.replace(/(?<=:)\d+\b/g, (port) => (hook.freePorts.has(port) ? '<port>' : port));

  /** Tells whether the hook can follow. @type {(words: unknown[], options: { cwd?: unknown, shell?: unknown }) => boolean} */
  function starts(words, { cwd = '.', shell }) {
    yieldIfEarly(hook);
    const [program = ''] = words.map(String);
    const isNode = !shell && (program === process.execPath || /^node(\.exe)?$/.test(basename(program)));
    const isOpen = !SANDBOX.test(words.join(' '));
    if (isNode && isOpen) return true;
    if (!isByTool(hook)) hook.note('program', basename(program));
    const line = [landingOf(pathOf(cwd || '.') ?? '', true), ...words.map(String)];
    if (!hook.settings.mayStartAny && !KARMA.test(callerOf() ?? '')) {
      const general = withoutOwnCommits(line.map(withoutOwnNames).map(withoutOwnPorts));
      requireAllowed(hook, [line, general], `run ${words.join(' ')}`);
    }
    return isOpen;
  }

  // Every asynchronous way ends here, with its options read and its shell put in front.
  intercept(processes.ChildProcess.prototype, 'spawn', ([options]) => {
    if (!starts([options.file, ...options.args.slice(1)], { cwd: options.cwd })) return;
    const env = Object.fromEntries(
      (options.envPairs ?? []).map((/** @type {string} */ pair) => pair.split(/(?!^)=(.*)/s, 2)),
    );
    options.envPairs = Object.entries(withHook(env)).map((pair) => pair.join('='));
  });

  for (const name of ['spawnSync', 'execFileSync', 'execSync']) {
    intercept(processes, name, (args) => {
      const at = name !== 'execSync' && (Array.isArray(args[1]) || (!args[1] && args[2])) ? 2 : 1;
      const options = args[at] ?? {};
      const words = [args[0], ...((at === 2 && args[1]) || [])];
      if (starts(words, { shell: name === 'execSync', ...options }))
        args[at] = { ...options, env: withHook(options.env ?? process.env) };
    });
  }
  intercept(process, 'execve', (args) => {
    if (starts([args[0], ...(args[1] ?? []).slice(1)], {})) args[2] = withHook(args[2] ?? process.env);
  });
};
