// A reporter would not do: it hears nothing of a file that does not load, and cannot choose files.
const { readFileSync, writeFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { basename, join, resolve } = require('node:path');

/**
 * What we use of Mocha.
 * @typedef {{ type?: string, file?: string, parent?: Test, duration?: number, titlePath(): string[], currentRetry?(): number }} Test
 * @typedef {{ files: string[], options: { file?: string[] } }} Mocha
 * @typedef {import('@codedecay/core').TestResult} Result
 */

/** @type {import('../request').Request} */
const { only, warm } = JSON.parse(readFileSync(join(__dirname, 'request.json'), 'utf8'));
/** @type {Result[]} */
const results = [];

// Workers of a parallel run load this file too, and pass their events on to the main process.
if (!process.env['MOCHA_WORKER_ID']) {
  const loaded = createRequire(resolve('package.json'))('mocha');
  const { prototype } = loaded.default ?? loaded;
  const { loadFilesAsync, run } = prototype;
  /** @type {Mocha | undefined} The tests may start a Mocha of their own. */
  let main;
  const isMain = (/** @type {Mocha} */ mocha) => (main ??= mocha) === mocha;

  /** @this {Mocha} @param {unknown[]} args */
  prototype.loadFilesAsync = async function (...args) {
    if (!isMain(this)) return loadFilesAsync.apply(this, args);
    if (warm) return require('./mocha-warm.inside.cjs')(this, setUpOf(this), warm);
    const files = chosenFiles(this);
    for (const file of files) {
      this.files = [file];
      await loadFilesAsync.apply(this, args).catch((/** @type {Error} */ error) => {
        console.error(error);
        results.push({ name: file, file, status: 'broken', message: String(error?.stack ?? error) });
      });
    }
    this.files = files;
    // With no file to load, Mocha still has to hear that loading is over.
    if (files.length === 0) await loadFilesAsync.apply(this, args);
  };

  /** @this {Mocha} @param {unknown[]} args */
  prototype.run = function (...args) {
    if (!isMain(this)) return run.apply(this, args);
    this.files = chosenFiles(this);
    return listenTo(run.apply(this, args));
  };
}

/** @param {Mocha} mocha */
function setUpOf({ options }) {
  return (options.file ?? []).map((file) => resolve(file));
}

/** @param {Mocha} mocha */
function chosenFiles(mocha) {
  return mocha.files.filter((file) => !only || only.includes(file) || setUpOf(mocha).includes(file));
}

/** @param {import('node:events').EventEmitter} runner */
function listenTo(runner) {
  let hasEnded = false;
  // A test that ends the process leaves the rest unrun, whatever the exit code.
  const write = () => {
    const message = 'The process ended before Mocha had run all tests.';
    if (!hasEnded) results.push({ name: 'Mocha', status: 'broken', message });
    writeFileSync(join(__dirname, 'tests.json'), JSON.stringify(results));
  };
  process.on('exit', write);
  return runner
    .on('suite', ({ file }) =>
      Object.defineProperty(process, 'codedecayTestFile', { value: file, configurable: true }),
    )
    .on('pass', (test) => note(test, test.currentRetry?.() ? 'flaky' : 'passed'))
    .on('pending', (test) => note(test, 'skipped'))
    .on('fail', (test, error) => note(test, test.type === 'test' ? 'failed' : 'broken', error))
    .on('end', () => {
      hasEnded = true;
      // A test may have removed all listeners.
      process.off('exit', write).on('exit', write);
    });
}

/** @param {Test} test @param {Result['status']} status @param {Error} [error] */
function note(test, status, error) {
  const file = test.file ?? test.parent?.file;
  const message = error && String(error.stack ?? error.message);
  const line = file && parseInt(message?.split(`${basename(file)}:`)[1] ?? '');
  const name = test.titlePath().filter(Boolean).join(' > ');
  results.push({ name, file, line: line || undefined, status, durationMs: test.duration, message });
}
