import { Room } from './room';

function machineWith({ cores = 2, peers = 0, freeBytes = 8e9, isOurs = true } = {}) {
  let [now, idleMs] = [0, 0];
  const room = new Room({
    cores,
    peers: () => peers,
    now: () => now,
    idleMs: () => (isOurs ? idleMs : undefined),
    freeBytes: () => freeBytes,
  });
  /** Lets half a second pass, some times over, in which so many cores are idle. */
  function pass(busy, idleCores, times = 1) {
    for (let time = 0; time < times; time++) {
      room.admits(busy);
      [now, idleMs] = [now + 500, idleMs + 500 * idleCores];
    }
    return { admits: room.admits(busy), isOverfull: room.isOverfull(busy) };
  }
  return { room, pass };
}

it('admits a lane for each core, however busy the machine is', () => {
  expect(machineWith().pass(1, 0).admits).toBe(true);
  expect(machineWith().pass(2, 0.3).admits).toBe(false);
});

it('shares the cores with other processes, and always admits a first lane', () => {
  const admitted = (peers) =>
    [0, 1, 2, 3, 4].filter((busy) => machineWith({ cores: 4, peers }).pass(busy, 0).admits);
  expect([0, 1, 9].map(admitted)).toEqual([[0, 1, 2, 3], [0, 1], [0]]);
  expect(machineWith({ peers: 1 }).pass(2, 0, 10).isOverfull).toBe(true);
});

it('admits one more while a core stays idle, and then looks anew', () => {
  const { room, pass } = machineWith();
  expect(pass(2, 1).admits).toBe(true);
  room.forget();
  expect(room.admits(3)).toBe(false);
  expect(pass(3, 1).admits).toBe(true);
  expect(pass(6, 2).admits).toBe(false);
});

it.each([
  ['memory is short', { freeBytes: 1e9 }],
  ['the idle cores may be those of another container', { isOurs: false }],
])('admits no more where %s', (_, machine) => {
  expect(machineWith(machine).pass(2, 2).admits).toBe(false);
});

it('wants a lane back only once the cores have been full for longer than a start takes', () => {
  const { pass } = machineWith();
  expect(pass(3, 0, 4).isOverfull).toBe(false);
  expect(pass(3, 0, 6).isOverfull).toBe(true);
  expect(pass(2, 0).isOverfull).toBe(false);
});
