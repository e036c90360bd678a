import { createRequire } from 'node:module';

let seconds = 0;
const { uptime } = process;
process.uptime = () => seconds;
const { Follower } = createRequire(import.meta.url)('./warm.inside.cjs');
process.uptime = uptime;

it.each([
  ['fails at once, after slow tests', {}, 0.1, false],
  ['takes as long as that limit', {}, 2, true],
  ['may have begun beside the others', { concurrent: true }, 0.1, true],
])('tells whether a short limit may have ended a test that %s', (_, last, lastSeconds, isCut) => {
  const follower = new Follower({ testLimitMs: 2000 });
  follower.limitFor(5000);
  const run = (test, took, status) => {
    follower.starts(test, 'name');
    seconds += took;
    follower.ends(test, status);
  };
  for (const test of [{}, {}, {}]) run(test, 1, 'passed');
  run(last, lastSeconds, 'failed');
  expect(follower.result(false).isCut).toBe(isCut);
});
