import { execFileSync } from 'node:child_process';

/** Watches a test that waits until its limit, which Vitest sets with a timer that keeps nothing alive. */
function isStuckBeside(timers) {
  const script = `
    const end = require(process.argv[1])({ cutMs: 2000, realMs: 60000 });
    setTimeout(() => { console.log(end()); process.exit(); }, 2000).unref();
    ${timers}`;
  const args = ['-e', script, `${import.meta.dirname}/waits.inside.cjs`];
  return execFileSync(process.execPath, args, { encoding: 'utf8', env: {} }).trim();
}

it('passes over the limits of earlier tests, which Vitest 1 and 2 leave running', () => {
  expect(isStuckBeside('for (const _ of [1, 2]) setTimeout(() => {}, 2000).unref();')).toBe('true');
});

it("waits for a test's own timer, also where that is as long as the limit", () => {
  expect(isStuckBeside('setTimeout(() => {}, 2000);')).toBe('false');
});
