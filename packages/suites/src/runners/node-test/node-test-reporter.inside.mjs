import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { run } from 'node:test';

/** @typedef {AsyncIterable<import('node:test/reporters').TestEvent>} Events */

/** @type {import('../request').Request} */
const { warm } = JSON.parse(readFileSync(new URL('request.json', import.meta.url), 'utf8'));

/**
 * Node's own reporters give no file or line for a test.
 * @param {Events} events
 */
export default async function* report(events) {
  const results = new Results();
  const write = () => writeFileSync(new URL('tests.json', import.meta.url), JSON.stringify(results.list()));
  // With `--test-force-exit`, Node waits neither for the last event nor for a reporter's destination.
  process.on('exit', () => results.tests.length > 0 && write());
  await results.follow(events);
  write();
  if (warm) await stayWarm(warm);
  yield '';
}

/**
 * Each test file still gets a process of its own, with the suite's flags. Only the one that starts them stays.
 * @param {{ address: string, tmp: string }} warm
 */
async function stayWarm({ address, tmp }) {
  /** @type {{ default: import('../warm.inside.cjs') }} */
  const { default: shared } = await import(new URL('warm.inside.cjs', import.meta.url).href);
  Object.assign(process.env, { TMPDIR: tmp, TMP: tmp, TEMP: tmp });
  // Node 20 leaves the listeners of each run behind.
  process.setMaxListeners(0);
  await shared.answer(
    address,
    { files: [], typeTests: [] },
    async (/** @type {import('../warm').RunRequest} */ { files, skipsTests }) => {
      const results = new Results();
      if (files.length > 0 && !skipsTests) await results.follow(run({ files }));
      return results.list();
    },
  );
}

class Results {
  /** @type {import('@codedecay/core').TestResult[]} */
  tests = [];
  /** @type {Record<string, string>} */
  stderr = {};

  /** @param {Events} events */
  async follow(events) {
    /** @type {string[]} */
    const parents = [];
    for await (const { type, data } of events) {
      if (type === 'test:stderr') {
        // Node 24 names the file by a relative path in this event alone.
        const file = resolve(data.file);
        this.stderr[file] = ((this.stderr[file] ?? '') + data.message).slice(-8000);
      }
      if (type === 'test:start') parents.splice(data.nesting, Infinity, data.name);
      if (type !== 'test:pass' && type !== 'test:fail') continue;
      /** @type {{ error?: Error & { failureType?: string, cause?: { stack?: string } }, type?: string }} */
      const { error, type: kind } = data.details;
      if (error?.failureType === 'subtestsFailed' || (kind === 'suite' && !error)) continue;
      this.tests.push({
        name: [...parents.slice(0, data.nesting), data.name].join(' > '),
        file: data.file,
        line: data.line,
        status: data.todo ? 'todo' : data.skip ? 'skipped' : error ? 'failed' : 'passed',
        durationMs: Math.round(data.details.duration_ms),
        message: error && String(error.cause?.stack ?? error.cause ?? error.message),
      });
    }
  }

  /** A file that holds no test, or that did not load, is reported as one test with the file's name. */
  list() {
    return this.tests.flatMap((test) => {
      const { name, file, status, message } = test;
      if (resolve(name) !== file) return test;
      return status === 'failed'
        ? { name: file, file, status: /** @type {const} */ ('broken'), message: this.stderr[file] ?? message }
        : [];
    });
  }
}
