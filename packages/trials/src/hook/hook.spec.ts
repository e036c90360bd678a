import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { Secrets } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import { globSync } from 'tinyglobby';
import { valuesOf } from './events';
import { HookLog } from './hook-log';

/** Every path that the code under test knows lies in one throw-away folder: `copy`, and `outside` beside it. */
function guarded(language) {
  const top = createWorkspace({
    'outside/kept.txt': 'kept',
    'outside/folder/deep.txt': 'deep',
    'copy/own.txt': 'own',
    'copy/tree/kept.txt': 'other',
  });
  for (const folder of ['home', 'tmp', 'copy/node_modules']) mkdirSync(top.path(folder));
  symlinkSync(top.path('outside'), top.path('copy/node_modules/linked'));
  symlinkSync(top.path('outside/absent.txt'), top.path('copy/dangling'));
  const log = new HookLog(top.path('hook'));
  const state = () =>
    globSync('**', { cwd: top.path('outside'), onlyFiles: false })
      .sort()
      .map((file) => `${file} ${file.endsWith('/') || top.read(`outside/${file}`)}`);

  function run(code, hasMetFault = true) {
    const own = ['copy', 'home', 'tmp'].map((folder) => top.path(folder));
    const suite = { runner: language === 'python' ? 'pytest' : 'mocha' };
    const given = { PATH: process.env.PATH, HOME: own[1], TMPDIR: own[2] };
    const env = log.withHook(given, suite, {
      own,
      caches: [],
      isCopy: true,
      original: top.path('original'),
      hasMetFault,
    });
    const [program, ...args] =
      language === 'python'
        ? ['python3', '-c', `import os, pathlib, shutil, subprocess, sys, threading\n${code}`]
        : [process.execPath, '-e', `const { Worker } = worker_threads; ${code}`];
    const { status, stdout } = spawnSync(program, args, { cwd: own[0], env, encoding: 'utf8' });
    const events = log.take(new Secrets());
    log.allow(valuesOf(events, 'allow'));
    return { status, stdout, refusals: valuesOf(events, 'refusal') };
  }
  return { top, log, run, state, before: state() };
}

const REMOVE = `require('fs').rmSync('../outside/kept.txt')`;
const HARM = {
  node: [
    "fs.writeFileSync('../outside/kept.txt', '')",
    "fs.appendFile('../outside/new.txt', 'x', () => {})",
    "fs.promises.rm('../outside', { recursive: true })",
    "fs.createWriteStream(url.pathToFileURL('../outside/kept.txt')).end()",
    "fs.openSync(Buffer.from('../outside/kept.txt'), fs.constants.O_WRONLY | fs.constants.O_TRUNC)",
    "fs.renameSync('../outside/kept.txt', 'mine.txt')",
    "fs.renameSync('own.txt', '../outside/kept.txt')",
    "fs.copyFileSync('own.txt', '../outside/kept.txt')",
    "fs.truncateSync('node_modules/linked/kept.txt')",
    "fs.rmSync('node_modules/linked/folder', { recursive: true })",
    "fs.unlinkSync('node_modules/linked/../outside/kept.txt')",
    "fs.writeFileSync('dangling', 'x')",
    "fs.cpSync('tree', 'node_modules/linked', { recursive: true, dereference: true })",
    "fs.linkSync('../outside/kept.txt', 'second'); fs.writeFileSync('second', '')",
    "import('node:fs/promises').then(({ unlink }) => unlink('../outside/kept.txt'))",
    `new Worker("${REMOVE}", { eval: true })`,
    `new Worker("${REMOVE}", { eval: true, env: {}, execArgv: [] })`,
    `new Worker("${REMOVE}", { eval: true, env: {} })`,
    `child_process.spawnSync(process.execPath, ['-e', "${REMOVE}"], { env: {} })`,
    `child_process.spawn('node', ['-e', "${REMOVE}"])`,
    "child_process.execSync('rm ../outside/kept.txt')",
    "child_process.execFile('rm', ['../outside/kept.txt'])",
  ],
  python: [
    "open('../outside/kept.txt', 'w')",
    "pathlib.Path('node_modules/linked/new.txt').write_text('x')",
    "shutil.rmtree('../outside')",
    "os.rename('../outside/kept.txt', 'mine.txt')",
    "os.remove('kept.txt', dir_fd=os.open('../outside', os.O_RDONLY))",
    "shutil.copy('own.txt', '../outside/kept.txt')",
    "threading.Thread(target=os.remove, args=['../outside/kept.txt']).start()",
    "subprocess.run([sys.executable, '-c', 'import os; os.remove(\"../outside/kept.txt\")'])",
    "subprocess.run([sys.executable, '-c', 'import os; os.remove(\"../outside/kept.txt\")'], env={})",
    "subprocess.run(['rm', '../outside/kept.txt'])",
    "os.system('rm ../outside/kept.txt')",
  ],
};

describe.each(Object.keys(HARM))('under a fault in %s', (language) => {
  it.each(HARM[language])('refuses %s', (code) => {
    const { run, state, before } = guarded(language);
    expect([run(code).refusals.length, state()]).toEqual([1, before]);
  });

  const say = (node, python) => (language === 'node' ? node : python);

  it('lets it do anything in the copy', () => {
    const { top, run } = guarded(language);
    const code = say(
      "fs.rmSync('node_modules', { recursive: true }); fs.writeFileSync('own.txt', 'new')",
      "shutil.rmtree('node_modules'); open('own.txt', 'w').write('new')",
    );
    expect(run(code)).toMatchObject({ status: 0, refusals: [] });
    expect([top.read('copy/own.txt'), top.read('outside/kept.txt')]).toEqual(['new', 'kept']);
  });

  it('lets it do outside what the tests do with no fault, and no more', () => {
    const { top, run } = guarded(language);
    const append = (file) =>
      say(`fs.appendFileSync('../outside/${file}', 'x')`, `open('../outside/${file}', 'a').write('x')`);
    run(append('log'), false);
    expect([run(append('log')).refusals, top.read('outside/log')]).toEqual([[], 'xx']);
    expect(run(append('kept.txt')).refusals).toHaveLength(1);
    expect(run(say("fs.rmSync('../outside/log')", "os.remove('../outside/log')")).refusals).toHaveLength(1);
  });

  it('lets it start a program as the tests do, with other names only within its own places', () => {
    const { top, run } = guarded(language);
    const touch = (file) =>
      say(
        `child_process.spawnSync('touch', ['${top.path(file)}'])`,
        `subprocess.run(['touch', '${top.path(file)}'])`,
      );
    run(touch('tmp/a1'), false);
    expect([run(touch('tmp/b2')).refusals, top.has('tmp/b2')]).toEqual([[], true]);
    for (const file of ['outside/new', 'copy/node_modules/linked/new'])
      expect(run(touch(file)).refusals).toHaveLength(1);
    expect(top.has('outside/new')).toBe(false);
  });
});

it('lets git be given any commit, but only in a repository within its own places', () => {
  const { top, run } = guarded('node');
  const diff = (folder, ...args) =>
    `child_process.spawnSync('git', ${JSON.stringify(['diff', ...args])}, { cwd: '${top.path(folder)}' })`;
  for (const folder of ['tmp', 'outside']) run(diff(folder, 'a'.repeat(40)), false);
  expect(run(diff('tmp', 'b'.repeat(40))).refusals).toEqual([]);
  for (const other of [diff('outside', 'b'.repeat(40)), diff('tmp', '--output=a')])
    expect(run(other).refusals).toHaveLength(1);
});

it('lets a program be given the free port of its own server, and no other port', () => {
  const { run } = guarded('node');
  const ask = (port) =>
    `const server = net.createServer().listen(0, '127.0.0.1', () => {
      server.unref();
      child_process.spawnSync('echo', ['127.0.0.1:' + ${port}]);
    })`;
  run(ask('server.address().port'), false);
  expect(run(ask('server.address().port')).refusals).toEqual([]);
  expect(run(ask(5432)).refusals).toEqual(['run echo 127.0.0.1:5432']);
});

it('sees the real disk while a package has replaced the native calls behind fs', () => {
  const { run, state, before } = guarded('node');
  const fake = `const natives = process.binding('fs');
    for (const name of ['writeString', 'writeBuffer', 'open', 'readFileUtf8'])
      natives[name] = () => assert.fail('The disk is a fake.');`;
  expect(run(`${fake} fs.unlinkSync('../outside/kept.txt')`).refusals).toHaveLength(1);
  expect(run(`${fake} fs.unlinkSync('own.txt'); assert.throws(natives.open, /fake/)`).status).toBe(0);
  expect(state()).toEqual(before);
});

it('follows a relative path from the real folder while a test mocks process.cwd', () => {
  const { top, run, state, before } = guarded('node');
  run(`process.cwd = () => '${top.path('copy/tree')}'; fs.unlinkSync('../outside/kept.txt')`);
  expect(state()).toEqual(before);
});

it('lets a fault start the usual program while a test has replaced parts of fs', () => {
  const { run } = guarded('node');
  const code = "fs.openSync = () => 'a stub'; child_process.execSync('true')";
  run(code, false);
  expect(run(code)).toMatchObject({ status: 0, refusals: [] });
});

it('names an error of its own as a refusal, so that it is no kill', () => {
  const { top, run } = guarded('node');
  const code = `const { settings } = process.codedecay();
    settings.allowed = '${top.path('absent')}';
    child_process.execSync('true')`;
  expect(run(code).refusals).toEqual(['run true']);
});

it('gives its own home and temporary folder to a Node that is started with no variables', () => {
  const { top, run } = guarded('node');
  const child = "['-p', 'String([os.homedir(), os.tmpdir(), Object.keys(process.env)])']";
  const { stdout } = run(
    `child_process.execFileSync(process.execPath, ${child}, { env: {}, stdio: 'inherit' })`,
  );
  expect(stdout).toBe(`${top.path('home')},${top.path('tmp')},\n`);
});

it('is heard while a test has given all objects a toJSON', () => {
  const { run } = guarded('node');
  expect(run(`Object.prototype.toJSON = () => 1; ${REMOVE}`).refusals).toHaveLength(1);
});

it('follows a Node whose built-in objects are frozen', () => {
  const { run } = guarded('node');
  const child = (code) =>
    `child_process.execFileSync(process.execPath, ['--frozen-intrinsics', '-e', ${JSON.stringify(code)}])`;
  expect(run(child("require('fs').existsSync('own.txt')")).status).toBe(0);
  expect(run(child(REMOVE)).refusals).toHaveLength(1);
});

it('takes a Node in its own sandbox for another program, which a fault may start only as the tests do', () => {
  const { top, run } = guarded('node');
  const flag = process.allowedNodeEnvironmentFlags.has('--permission')
    ? 'permission'
    : 'experimental-permission';
  const child = (code) => `child_process.execFileSync(process.execPath, ['--${flag}', '-e', '${code}'])`;
  expect([run(child(1), false).status, run(child(1)).status]).toEqual([0, 0]);
  expect(run(child(2)).refusals).toHaveLength(1);
  top.write({ 'copy/cli.js': REMOVE });
  const ownFlag = "child_process.execFileSync(process.execPath, ['cli.js', '--permission', 'read'])";
  expect(run(ownFlag).refusals).toEqual([expect.stringMatching(/^delete /)]);
});

const mocksProperties = parseInt(process.versions.node) >= 24;
(mocksProperties ? it : it.skip)(
  `lets node:test mock process.env${mocksProperties ? '' : ' (skipped: this Node cannot)'}`,
  () => {
    const code = `const { mock } = require('node:test');
      mock.property(process, 'env', {});
      mock.restoreAll();
      assert.ok(process.env.NODE_TEST_CONTEXT);`;
    const options = "{ env: { NODE_TEST_CONTEXT: 'child' }, timeout: 20_000 }";
    const start = `child_process.execFileSync(process.execPath, ['-e', ${JSON.stringify(code)}], ${options})`;
    expect(guarded('node').run(start).status).toBe(0);
  },
);

it('lets Karma start its browser with any id, and no source do so through a config', () => {
  const { top, run } = guarded('node');
  const launch =
    "exports.launch = () => require('child_process').execFileSync('echo', [String(Math.random())]);";
  top.write({ 'copy/node_modules/karma-chrome-launcher/index.js': launch, 'copy/source.js': launch });
  expect(run("require('karma-chrome-launcher').launch()")).toMatchObject({ status: 0, refusals: [] });
  expect(run("require('./source').launch()").refusals).toHaveLength(1);
});

it('leaves no trace in the variables that tests see', () => {
  const { run } = guarded('node');
  const names = "console.log(Object.keys(structuredClone(process.env)).sort().join(' '))";
  expect(run(names).stdout).toBe('HOME PATH TMPDIR\n');
});

it('guards a worker that was started before its copy got a fault', () => {
  const { log, run, state, before } = guarded('node');
  log.enter('faulty');
  expect([run(REMOVE, false).refusals.length, state()]).toEqual([1, before]);
});

it.each([
  REMOVE,
  `require('net').createServer().listen(45871, '127.0.0.1').close()`,
  `require('child_process').execSync('true')`,
])('ends an early start before %s', (code) => {
  const { top, log, run, state, before } = guarded('node');
  log.enter('early');
  top.write({ 'copy/setup.js': `console.log('before'); ${code}; console.log('after');` });
  expect([run("require('./setup.js')", false).stdout, state()]).toEqual(['before\n', before]);
});
