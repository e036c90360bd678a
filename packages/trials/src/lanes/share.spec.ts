import { setTimeout as delay } from 'node:timers/promises';
import { temporaryFolder } from '@codedecay/testing';
import { Lanes } from './lanes';
import { Room } from './room';
import { share } from './share';

/** On two cores, of which nothing says that they are idle. */
function withLanes(work) {
  const room = new Room({
    cores: 2,
    peers: () => 0,
    now: () => 0,
    idleMs: () => undefined,
    freeBytes: () => 0,
  });
  const lanes = new Lanes(temporaryFolder(), undefined, room);
  return work(lanes).finally(() => lanes.close());
}
const until = async (holds) => {
  while (!holds()) await delay(5);
};
/** Work with so many jobs, which has use for a lane for each. */
function workOf(count, job) {
  let [started, ended] = [0, 0];
  return {
    demand: () => count - ended,
    next: () => (started++ < count ? (...given) => job(...given).finally(() => ended++) : undefined),
  };
}

it('takes no more lanes than the work has use for', () =>
  withLanes(async (lanes) => {
    const used = [];
    const work = workOf(5, (lane) => delay(30).then(() => used.push(lane)));
    await share(lanes, { ...work, demand: () => 1 });
    expect([used.length, new Set(used).size]).toEqual([5, 1]);
  }));

it.each([
  [1, 2],
  [2, 1],
])('with %i projects being checked, gives one of them %i lanes', (projects, count) =>
  withLanes(async (lanes) => {
    const used = new Set();
    const work = () =>
      share(
        lanes,
        workOf(20, (lane) => delay(30).then(() => used.add(lane))),
      );
    await lanes.forProject(projects === 1 ? work : () => lanes.forProject(work));
    expect(used.size).toBe(count);
  }),
);

it('begins no job after one has failed, and passes the error on', () =>
  withLanes(async (lanes) => {
    let begun = 0;
    const job = () => Promise.reject(new Error(`Job ${++begun} broke.`));
    await expect(share(lanes, { ...workOf(5, job), demand: () => 1 })).rejects.toThrow('Job 1 broke.');
    expect(begun).toBe(1);
  }));

it('calls one lane away for work that has none, and never the last', () =>
  withLanes(async (lanes) => {
    let [running, left, isOver] = [0, 0, false];
    const long = share(
      lanes,
      workOf(2, async (_lane, mustLeave) => {
        running++;
        await until(() => isOver || mustLeave());
        if (!isOver) left++;
      }),
    );
    await until(() => running === 2);
    await share(
      lanes,
      workOf(1, async () => void (isOver = true)),
    );
    await long;
    expect(left).toBe(1);
  }));
