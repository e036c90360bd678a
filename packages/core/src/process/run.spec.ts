import { setTimeout as delay } from 'node:timers/promises';
import { createWorkspace } from '@codedecay/testing';
import { isRunning, processInfo } from './liveness';
import { runCommand } from './run';
import { shellCommand } from '../shell';

const safety = { allowCommands: true, capabilityPolicy: { sandbox: 'off', allow: [] } };
const run = (workspace, command, options = {}) =>
  runCommand(command, {
    workspaceRoot: workspace.root,
    cwd: workspace.root,
    safety,
    timeoutMs: 60_000,
    ...options,
  });
const hasEnded = (pid) => !isRunning(pid) || !processInfo(pid);

describe('running a command', () => {
  it('runs nothing while commands are off', async () => {
    const workspace = createWorkspace();
    const result = await run(workspace, 'touch ran', { safety: { ...safety, allowCommands: false } });
    expect([result.status, workspace.has('ran')]).toEqual(['skipped', false]);
  });

  it('runs no part of a blocked line', async () => {
    const workspace = createWorkspace();
    expect([(await run(workspace, 'touch ran && git push')).status, workspace.has('ran')]).toEqual([
      'blocked',
      false,
    ]);
  });

  it("gives the exit code and both streams, with the workspace's binaries on the PATH and no input", async () => {
    const workspace = createWorkspace({
      'node_modules/.bin/tool': '#!/bin/sh\ncat; echo out; echo err >&2; exit 3\n',
    });
    expect(await run(workspace, 'tool')).toMatchObject({
      status: 'failed',
      exitCode: 3,
      stdout: 'out\n',
      stderr: 'err\n',
    });
  });

  it('keeps any text one literal argument', async () => {
    const words = ["it's", '$(touch ran)', 'a  b', '*', '"', '`x`', ''];
    const { stdout } = await run(createWorkspace({ a: '' }), shellCommand(['printf', '[%s]', ...words]));
    expect(stdout).toBe(words.map((word) => `[${word}]`).join(''));
  });

  it('ends the whole tree at the timeout, also children that ignore SIGTERM or left the group', async () => {
    const workspace = createWorkspace({
      'tree.js': `const child = require('child_process').spawn('sh', ['-c', 'trap "" TERM; while :; do sleep 1; done'], { detached: true });
        require('fs').writeFileSync('pids', process.pid + ' ' + child.pid); setInterval(() => {}, 1000);`,
    });
    const stop = new AbortController();
    const running = run(workspace, 'node tree.js; true', { signal: stop.signal });
    while (!workspace.has('pids')) await delay(50);
    stop.abort();
    expect((await running).error).toBe('It was cancelled.');
    await delay(200);
    expect(workspace.read('pids').split(' ').map(Number).map(hasEnded)).toEqual([true, true]);
    expect((await run(workspace, 'sleep 60', { timeoutMs: 100 })).status).toBe('timed_out');
  });

  it('leaves no background process, and does not wait for one', async () => {
    const { stdout, status } = await run(createWorkspace(), 'sleep 600 & echo $!');
    await delay(200);
    expect([status, hasEnded(Number(stdout))]).toEqual(['passed', true]);
  });

  it('keeps the end of long output, says that it cut, and masks it', async () => {
    const { stdout } = await run(createWorkspace(), 'yes filler | head -c 2000000; echo $MY_TOKEN', {
      env: { MY_TOKEN: 'a-long-secret-value' },
    });
    expect(stdout).toMatch(/^\[earlier output cut\]\n[^]{65536}$/);
    expect(stdout.endsWith('[redacted]\n')).toBe(true);
  });
});
