import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { countPeers, markBusy } from '../lanes/peers';
import { clearAbandonedPlaces, privateFolder, takePlace } from './places';

const endedPid = () => spawnSync(process.execPath, ['-e', '']).pid;

it('clears the copy of a process that was killed, and leaves one that is in use', async () => {
  const [left, used] = [join(privateFolder(), String(100_000 + process.pid)), await takePlace()];
  writeFileSync(`${left}.json`, JSON.stringify({ id: 'killed', pid: endedPid() }));
  mkdirSync(left, { recursive: true });
  await clearAbandonedPlaces();
  expect([left, `${left}.json`, used.path].map((path) => existsSync(path))).toEqual([false, false, true]);
  used.release();
});

it('marks a process as busy until its last lane is free, and forgets one that was killed', () => {
  const markOf = (pid) => join(privateFolder(), 'busy', String(pid));
  const [first, second, killed] = [markBusy(), markBusy(), markOf(endedPid())];
  writeFileSync(killed, '');
  first();
  countPeers();
  expect([existsSync(markOf(process.pid)), existsSync(killed)]).toEqual([true, false]);
  second();
  expect(existsSync(markOf(process.pid))).toBe(false);
});
