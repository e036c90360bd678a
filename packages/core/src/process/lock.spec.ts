import { spawnSync } from 'node:child_process';
import { createWorkspace } from '@codedecay/testing';
import { releaseLock, tryLock } from './lock';

describe('a lock', () => {
  it('has one holder, whom only its own id releases', async () => {
    const path = createWorkspace().path('lock.json');
    expect(await tryLock(path, 'first')).toBeUndefined();
    releaseLock(path, 'second');
    expect(await tryLock(path, 'second')).toMatchObject({ id: 'first', pid: process.pid });
    releaseLock(path, 'first');
    expect(await tryLock(path, 'second')).toBeUndefined();
  });

  it.each([
    ['dead', () => JSON.stringify({ id: 'old', pid: spawnSync('true').pid })],
    [
      'an earlier process with the same pid',
      () => JSON.stringify({ id: 'old', pid: process.pid, startTime: 'long ago' }),
    ],
    ['unreadable', () => '{"id":'],
  ])('goes to exactly one of many when its holder is %s', async (_, content) => {
    const path = createWorkspace({ 'lock.json': content() }).path('lock.json');
    const blockers = await Promise.all(['a', 'b', 'c', 'd'].map((id) => tryLock(path, id)));
    expect(blockers.filter((blocker) => !blocker)).toHaveLength(1);
  });
});
