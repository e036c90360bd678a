// Compiles each package's tests once, with the switches, and runs that binary for each fault. Its arguments are
// the flags of `go test`. That command hands the binary to this same script, which keeps it.
const { spawnSync } = require('node:child_process');
const { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');

/** @type {import('../warm.inside.cjs')} */
const { answer, hook } = require(join(__dirname, 'warm.inside.cjs'));

/** @typedef {import('../warm').Pass} Pass */
/** @typedef {{ command: string[], linksNetwork: boolean }} Binary */
/** @typedef {{ name: string, file: string }} Test */

const REACHED = join(__dirname, 'reached.txt');
const TEST_EVENT = /(?:===|---) (RUN|PAUSE|CONT|PASS|FAIL|SKIP):? +([^\s/]+)(?: \(([\d.]+)s\))?$/gm;
const KEEP = '--keep';
const MOST_OUTPUT_BYTES = 100_000_000;

/** @param {string[]} words */
function keep([to = '', path = '', ...args]) {
  copyFileSync(path, to);
  // With no guard to watch their sockets, this is the best sign of tests that share one.
  const linksNetwork = process.platform !== 'linux' && readFileSync(path).includes('net.(*netFD).dial');
  // With no timer of its own, Go sees a deadlock at once, unless the binary holds C code.
  const command = [to, ...args.filter((arg) => !arg.startsWith('-test.timeout='))];
  writeFileSync(`${to}.json`, JSON.stringify({ command, linksNetwork }));
}

/** @param {string[]} flags */
function serve(flags) {
  /** @type {{ address: string, tmp: string, guard?: string, refusal: string, testFunction: string }} */
  const { address, tmp, guard, refusal, testFunction } = JSON.parse(
    readFileSync(join(__dirname, 'request.json'), 'utf8'),
  );
  /** @type {Map<string, Binary | undefined>} */
  const binaries = new Map();
  // What this script starts is no doing of the tests, which the system guards.
  if (hook) hook.settings.mayStartAny = true;

  /** @type {(cwd: string, name: string | number) => Binary | undefined} */
  function compile(cwd, name) {
    const to = join(__dirname, `tests-${name}.exe`);
    rmSync(`${to}.json`, { force: true });
    const keeper = [process.execPath, __filename, KEEP, to].map((word) => `'${word}'`).join(' ');
    spawnSync('go', ['test', '-count=1', '-vet=off', `-exec=${keeper}`, '.', ...flags], { cwd });
    return existsSync(`${to}.json`) ? JSON.parse(readFileSync(`${to}.json`, 'utf8')) : undefined;
  }

  /** @type {(binary: Binary, cwd: string, tests: Test[], request: import('../warm').ReloadRequest) => Pass} */
  function pass({ command }, cwd, tests, { fault, only, last = Infinity, limitMs }) {
    hook?.begin({});
    writeFileSync(REACHED, '');
    const [program = '', ...args] = [...(guard ? [guard] : []), ...command];
    const names = tests.flatMap(({ name }, at) => (at <= last && (only?.includes(at) ?? true) ? name : []));
    const chosen = ['-test.v', `-test.failfast=${fault !== undefined}`, `-test.run=^(${names.join('|')})$`];
    const env = { ...process.env, PWD: cwd, TMPDIR: tmp, TMP: tmp, TEMP: tmp, CODEDECAY_REACHED: REACHED };
    const started = performance.now();
    const { status, stdout, error } = spawnSync(program, args.toSpliced(guard ? 1 : 0, 0, ...chosen), {
      ...{ cwd, encoding: 'utf8' },
      env: { ...env, CODEDECAY_SWITCH: String(fault ?? -1) },
      ...{ timeout: limitMs && Math.ceil(limitMs), killSignal: 'SIGKILL', maxBuffer: MOST_OUTPUT_BYTES },
    });
    for (const number of readFileSync(REACHED, 'utf8').match(/\d+/g) ?? [])
      hook?.note('reach', Number(number));
    if (status !== 0 && stdout.match(refusal)) hook?.note('refusal', 'write outside the copy');
    const results = resultsIn(stdout ?? '');
    return {
      tests: tests.map((test) => ({ ...test, status: 'skipped', ...results.get(test.name) })),
      isBroken: status !== 0 && names.every((name) => results.get(name)?.status !== 'failed'),
      isEndless: error !== undefined,
      isBlind: true,
      ...{ startsAnew: true, heapBytes: 0, durationMs: performance.now() - started },
    };
  }

  return answer(
    address,
    { files: [], typeTests: [] },
    async (/** @type {import('../warm').RunRequest} */ { files, changed }) => {
      if (changed.length > 0) binaries.clear();
      if (!files[0]) return [];
      const cwd = dirname(files[0]);
      if (!binaries.has(cwd)) binaries.set(cwd, compile(cwd, binaries.size));
      const binary = binaries.get(cwd);
      if (!binary) return [];
      if (binary.linksNetwork && hook?.settings.refusesShared) {
        hook.note('port', 'any');
        return [];
      }
      const tests = testsIn(files, new RegExp(testFunction, 'gmu'));
      await answer(address, pass(binary, cwd, tests, {}), async (request) => {
        const compiled = request.isRewritten ? compile(cwd, 'rewritten') : binary;
        if (!compiled) throw new Error('The tests do not compile.');
        return pass(compiled, cwd, tests, request);
      });
      return [];
    },
  );
}

/** In Go's order: tests, fuzz tests and examples, each with the package's own files first. @type {(files: string[], pattern: RegExp) => Test[]} */
function testsIn(files, pattern) {
  const tests = files.toSorted().flatMap((file) => {
    const text = readFileSync(file, 'utf8');
    const isOutside = /^package\s+\S+_test\b/m.test(text);
    return [...text.matchAll(pattern)].map(([, name = '']) => ({
      test: { name, file },
      rank: 2 * 'TFE'.indexOf(name.charAt(0)) + Number(isOutside),
    }));
  });
  return tests.sort((a, b) => a.rank - b.rank).map(({ test }) => test);
}

/** Where none is named as failed, one that is still running was the one to crash or hang. @param {string} output */
function resultsIn(output) {
  /** @type {Map<string, Pick<Pass['tests'][number], 'status' | 'spentMs'>>} */
  const results = new Map();
  const running = new Set();
  for (const [, word = '', name = '', seconds] of output.matchAll(TEST_EVENT)) {
    if (word === 'RUN' || word === 'CONT') running.add(name);
    else running.delete(name);
    if (word === 'PASS' || word === 'FAIL')
      results.set(name, { status: word === 'PASS' ? 'passed' : 'failed', spentMs: 1000 * Number(seconds) });
  }
  const isNamed = [...results.values()].some(({ status }) => status === 'failed');
  for (const name of isNamed ? [] : running) results.set(name, { status: 'failed' });
  return results;
}

const words = process.argv.slice(2);
if (words[0] === KEEP) keep(words.slice(1));
else void serve(words);
