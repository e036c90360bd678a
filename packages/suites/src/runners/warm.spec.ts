import { execFileSync } from 'node:child_process';

function sweepWith(atBytes) {
  const script = `
    const sweep = require(process.argv[1]).sweeper(${atBytes});
    const garbage = new WeakRef({});
    setImmediate(() => {
      sweep();
      console.log(JSON.stringify({ isKept: Boolean(garbage.deref()), gc: require('vm').runInNewContext('typeof gc') }));
    });`;
  const args = ['-e', script, `${import.meta.dirname}/warm.inside.cjs`];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
}

describe('a warm runner', () => {
  it("collects the garbage of a large heap, and shows no `gc` to the user's tests", () => {
    expect(sweepWith(1)).toEqual({ isKept: false, gc: 'undefined' });
  });

  it('leaves a small heap alone', () => expect(sweepWith(1e9).isKept).toBe(true));
});
