import { msLeftOf } from './progress';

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
