// Compiles each package's tests once, with the switches, and runs that binary for each fault. Its arguments are
// the flags of `go test`. That command hands the binary to this same script, which keeps it.
const { spawnSync } = require('node:child_process');
const { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');

/** @type {import('../warm.inside.cjs')} */
const { answer, hook } = require(join(__dirname, 'warm.inside.cjs'));

/** @typedef {import('../warm').Pass} Pass */
/** @typedef {{ command: string[], linksNetwork: boolean }} Binary */

const REACHED = join(__dirname, 'reached.txt');
const SOCKETS = join(__dirname, 'sockets.txt');
const KEEP = '--keep';
const MOST_OUTPUT_BYTES = 100_000_000;

/** @param {string[]} words */
function keep([to = '', path = '', ...args]) {
  copyFileSync(path, to);
  // The linker drops what nothing can call. But it keeps this for all who import `net/http`, as testify does.
  const linksNetwork = readFileSync(path).includes('net.(*netFD).dial');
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

  /** @type {(binary: Binary, cwd: string, names: string[], request: import('../warm').ReloadRequest) => Pass} */
  function pass({ command, linksNetwork }, cwd, names, { fault, last = Infinity, limitMs }) {
    hook?.begin({});
    writeFileSync(REACHED, '');
    rmSync(SOCKETS, { force: true });
    const [program = '', ...args] = [...(guard ? [guard] : []), ...command];
    const chosen = ['-test.v', '-test.failfast', `-test.run=^(${names.slice(0, last + 1).join('|')})$`];
    const env = { ...process.env, PWD: cwd, TMPDIR: tmp, TMP: tmp, TEMP: tmp, CODEDECAY_REACHED: REACHED };
    const started = performance.now();
    const { status, stdout, error } = spawnSync(program, args.toSpliced(guard ? 1 : 0, 0, ...chosen), {
      ...{ cwd, encoding: 'utf8' },
      env: { ...env, CODEDECAY_SWITCH: String(fault ?? -1), CODEDECAY_SOCKETS: linksNetwork ? SOCKETS : '' },
      ...{ timeout: limitMs && Math.ceil(limitMs), killSignal: 'SIGKILL', maxBuffer: MOST_OUTPUT_BYTES },
    });
    for (const number of readFileSync(REACHED, 'utf8').match(/\d+/g) ?? [])
      hook?.note('reach', Number(number));
    if (linksNetwork && (!guard || existsSync(SOCKETS))) hook?.note('port', 'any');
    if (status !== 0 && stdout.match(refusal)) hook?.note('refusal', 'write outside the copy');
    const tests = names.map((name) => ({ name, status: statusOf(name, stdout ?? '') }));
    return {
      tests,
      isBroken: status !== 0 && tests.every((test) => test.status !== 'failed'),
      isEndless: error !== undefined,
      ...{ renews: 'all', heapBytes: 0, durationMs: performance.now() - started },
    };
  }

  return answer(
    address,
    { files: [], typeTests: [] },
    async (/** @type {import('../warm').RunRequest} */ given) => {
      const [file] = given.files;
      if (given.changed.length > 0) binaries.clear();
      if (!file) return [];
      const cwd = dirname(file);
      if (!binaries.has(cwd)) binaries.set(cwd, compile(cwd, binaries.size));
      const binary = binaries.get(cwd);
      if (!binary) return [];
      const names = [...readFileSync(file, 'utf8').matchAll(new RegExp(testFunction, 'gmu'))].map(
        ([, name = '']) => name,
      );
      const first = pass(binary, cwd, names, {});
      await answer(address, first, async (request) => {
        const compiled = request.isRewritten ? compile(cwd, 'rewritten') : binary;
        if (!compiled) throw new Error('The tests do not compile.');
        const limitMs = request.limitMs && request.limitMs + first.durationMs;
        return pass(compiled, cwd, names, { ...request, limitMs });
      });
      return [];
    },
  );
}

/** One that has started and not ended was running when the binary crashed. @type {(name: string, output: string) => Pass['tests'][number]['status']} */
function statusOf(name, output) {
  if (output.includes(`--- PASS: ${name} (`)) return 'passed';
  return output.includes(`=== RUN   ${name}\n`) && !output.includes(`--- SKIP: ${name} (`)
    ? 'failed'
    : 'skipped';
}

const words = process.argv.slice(2);
if (words[0] === KEEP) keep(words.slice(1));
else void serve(words);
