import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';

/**
 * Node's own reporters give no file or line for a test.
 * @param {AsyncIterable<import('node:test/reporters').TestEvent>} events
 */
export default async function* report(events) {
  /** @type {{ file?: string, message?: string, [field: string]: unknown }[]} */
  const results = [];
  /** @type {string[]} */
  const parents = [];
  /** @type {Record<string, string>} */
  const stderr = {};
  const write = () =>
    writeFileSync(
      new URL('tests.json', import.meta.url),
      JSON.stringify(results.map((one) => ({ ...one, stderr: one.message && stderr[one.file ?? ''] }))),
    );
  // With `--test-force-exit`, Node waits neither for the last event nor for a reporter's destination.
  process.on('exit', () => results.length > 0 && write());
  for await (const { type, data } of events) {
    if (type === 'test:stderr') {
      // Node 24 names the file by a relative path in this event alone.
      const file = resolve(data.file);
      stderr[file] = ((stderr[file] ?? '') + data.message).slice(-8000);
    }
    if (type === 'test:start') parents.splice(data.nesting, Infinity, data.name);
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    /** @type {{ error?: Error & { failureType?: string, cause?: { stack?: string } }, type?: string }} */
    const { error, type: kind } = data.details;
    if (error?.failureType === 'subtestsFailed' || (kind === 'suite' && !error)) continue;
    results.push({
      name: [...parents.slice(0, data.nesting), data.name].join(' > '),
      file: data.file,
      line: data.line,
      status: data.todo ? 'todo' : data.skip ? 'skipped' : error ? 'failed' : 'passed',
      durationMs: Math.round(data.details.duration_ms),
      message: error && String(error.cause?.stack ?? error.cause ?? error.message),
    });
  }
  write();
  yield '';
}
