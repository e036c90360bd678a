import { jest } from '@jest/globals';
import { msLeftOf, withProgress } from './progress';

it("tells an audit's time left by the lines that remain, and leaves cached checks out", () => {
  const checks = Object.entries({
    done: 100,
    cached: 5000,
    running: 200,
    waiting: 500,
    coverage: undefined,
  }).map(([id, auditedLines]) => ({ id, auditedLines }));
  const begun = new Set(['done', 'running', 'coverage']);
  expect(msLeftOf(checks, begun, new Set(['cached', 'coverage']), 60_000)).toBeUndefined();
  expect(msLeftOf(checks, begun, new Set(['done', 'cached', 'coverage']), 60_000)).toBe(180_000);
});

it('gives one time left, that of the slowest running check', async () => {
  const lines = [];
  jest.useFakeTimers();
  await withProgress({ write: (line) => lines.push(line) }, async (progress) => {
    progress.onStart({ id: 'a:stryker' }, () => ({ text: '8 of 9 faults tried', leftMs: 1000 }));
    progress.onStart({ id: 'b:stryker' }, () => ({ text: '1 of 90 faults tried', leftMs: 180_000 }));
    jest.advanceTimersByTime(15_000);
  }).finally(() => jest.useRealTimers());
  expect(lines).toEqual([
    '0 of 2 checks done after 15 s, about 3 min left. a:stryker: 8 of 9 faults tried\n',
  ]);
});

it('never wraps in a terminal, where only the last row would be rewritten', async () => {
  const lines = [];
  jest.useFakeTimers();
  await withProgress({ write: (line) => lines.push(line), isTTY: true, columns: 40 }, async (progress) => {
    progress.onStart({ id: 'a-project-with-a-long-name:stryker' });
    jest.advanceTimersByTime(250);
  }).finally(() => jest.useRealTimers());
  expect(lines[0]).toBe('\r\x1b[K0 of 1 check done after 0 s. a-project…');
});
