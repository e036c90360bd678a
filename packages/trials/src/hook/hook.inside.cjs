// Node loads this first in each process and thread of a suite. It sees what they do, and guards against faults.
const { syncBuiltinESMExports } = require('node:module');
const { getHeapStatistics } = require('node:v8');
const threads = require('node:worker_threads');
const { onRealDisk, stringify } = require('./hook-shared.inside.cjs');

/** @typedef {import('./events').HookSettings} Settings */

const VARIABLE = 'CODEDECAY_HOOK';
const FLAG = `--require ${stringify(__filename)}`;
/** The number that stands for sixteen turns of a loop, where every other is a switch's. */
const TURN = -1;
const [MANY_TURNS, PATIENCE] = [6000, 2.5];
const MOST_GROWTH_BYTES = 1_000_000_000;

/** @param {Settings} settings */
function install(settings) {
  // Taken now, since tests replace the clock and the file system.
  const { openSync, writeSync } = require('node:fs');
  const { uptime } = process;
  const log = openSync(settings.log, 'a');
  const findTestFile = new Function('process', `return ${settings.currentTestFile}`).bind(null, process);
  const noted = new Set();
  let [turns, started, limit, mostBytes] = [0, 0, Infinity, Infinity];

  /** @type {import('./events').Hook} */
  const hook = {
    settings,
    test: undefined,
    isEndless: false,
    freePorts: new Set(),
    testFile: () => settings.testFile ?? (findTestFile() || undefined),
    note(kind, value) {
      const test = kind === 'reach' ? hook.test : undefined;
      const line = `${stringify({ __proto__: null, kind, value, testFile: hook.testFile(), test })}\n`;
      if (!noted.has(line)) onRealDisk(() => writeSync(log, line));
      noted.add(line);
    },
    begin({ fault, limitMs = Infinity }) {
      noted.clear();
      reached.clear();
      Object.assign(settings, { fault, hasMetFault: settings.hasMetFault || fault !== undefined });
      [turns, started, limit, hook.isEndless] = [0, uptime(), limitMs / 1000, false];
      mostBytes = getHeapStatistics().used_heap_size + MOST_GROWTH_BYTES;
    },
    // It is called in the hottest loops, so the usual way through it only compares numbers.
    on(id) {
      if (id === TURN) return (++turns < MANY_TURNS || (turns & 255) === 0) && checkLoop();
      if (settings.fault !== undefined && settings.fault !== id) return false;
      const place = hook.test ?? hook.testFile() ?? '';
      if (reached.get(id) !== place) {
        reached.set(id, place);
        hook.note('reach', id);
      }
      // A component that renders for ever has no loop of its own, but meets its fault at each turn.
      return settings.fault === id && !hook.on(TURN);
    },
    noteSecrets: () => {},
  };
  /** @type {Map<number, string | number>} */
  const reached = new Map();

  /** It throws again at later turns, since the code may catch the first. */
  function checkLoop() {
    if (settings.fault === undefined) return false;
    // A loop of slow turns is likelier to end, and gets longer.
    const isLate = uptime() - started > (turns < MANY_TURNS ? PATIENCE * limit : limit);
    hook.isEndless ||= isLate || (turns % 4096 === 0 && getHeapStatistics().used_heap_size > mostBytes);
    if (hook.isEndless) throw new Error('The loop does not end.');
    return false;
  }

  // Jest gives tests a copy of `process`, in which only functions stay the same objects.
  Object.defineProperty(process, 'codedecay', {
    value: Object.assign(() => hook, { on: hook.on }),
    configurable: true,
  });
  const passOn = () => ({ ...settings, testFile: hook.testFile() });
  require('./hook-files.inside.cjs')(hook);
  require('./hook-programs.inside.cjs')(hook, (env) => {
    const folder = hook.testFile() && !process.env['NODE_V8_COVERAGE'] && settings.childCoverage;
    return withFlag({
      ...(folder && { NODE_V8_COVERAGE: folder }),
      ...env,
      [VARIABLE]: stringify(passOn()),
    });
  });
  require('./hook-trace.inside.cjs')(hook);
  followThreads(passOn);
  if (settings.isCopy) keepOwnFolders(settings);
  syncBuiltinESMExports();
  if (settings.preload) require(settings.preload);
}

/** @param {NodeJS.ProcessEnv} env */
function withFlag(env) {
  const own = env['NODE_OPTIONS'];
  return own?.includes(FLAG) ? env : { ...env, NODE_OPTIONS: own ? `${FLAG} ${own}` : FLAG };
}

/** A thread inherits the preload, unless it is given flags or variables of its own. @param {() => Settings} passOn */
function followThreads(passOn) {
  threads.setEnvironmentData(VARIABLE, passOn());
  threads.Worker = new Proxy(threads.Worker, {
    construct(Worker, [file, given], target) {
      const options = { ...given };
      threads.setEnvironmentData(VARIABLE, passOn());
      if (options.execArgv) options.execArgv = ['--require', __filename, ...options.execArgv];
      else if (typeof options.env === 'object' && options.env) options.env = withFlag(options.env);
      return Reflect.construct(Worker, [file, options], target);
    },
  });
}

/** A test may start Node with none of its variables, which would lead to the user's folders. @param {Settings} settings */
function keepOwnFolders({ own: [, home, tmp] }) {
  /** @type {(name: 'homedir' | 'tmpdir', folder: string | undefined, variables: string[]) => void} */
  function keep(name, folder, variables) {
    const isGiven = () => variables.some((variable) => process.env[variable]);
    if (!folder || isGiven()) return;
    const os = require('node:os');
    const given = os[name];
    os[name] = () => (isGiven() ? given() : folder);
  }
  keep('homedir', home, ['HOME', 'USERPROFILE']);
  keep('tmpdir', tmp, ['TMPDIR', 'TMP', 'TEMP']);
}

/** Tests see the variables that they would see without us. */
function takeSettings() {
  const { env } = process;
  const given = threads.isMainThread
    ? env[VARIABLE] && JSON.parse(env[VARIABLE])
    : threads.getEnvironmentData(VARIABLE);
  const rest = env['NODE_OPTIONS']?.replace(FLAG, '').trim();
  delete env[VARIABLE];
  if (rest) env['NODE_OPTIONS'] = rest;
  else delete env['NODE_OPTIONS'];
  return given;
}

const settings = takeSettings();
if (settings) install(settings);
