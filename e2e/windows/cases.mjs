// What is tried on Windows. run.mjs bundles this with our own code.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { release } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Folder, inFolder, relativeInside, runCommand, Secrets, shellCommand } from '@codedecay/core';
import { findSuites, keyOfSuites, runSuite } from '@codedecay/suites';
import { valuesOf } from '../../packages/trials/src/hook/events';
import { HookLog } from '../../packages/trials/src/hook/hook-log';

const safety = { allowCommands: true, capabilityPolicy: { allow: [] } };
const WORDS = [
  '%OS%',
  'a b',
  '',
  'say "a & b"',
  '100%',
  'a %OS% b',
  'a&b',
  'a|b>c',
  '^(a)$',
  'C:\\a b\\',
  'a\\"b',
  'é',
];
const PRINT = 'console.log(JSON.stringify(process.argv.slice(2)));';
const TEST = "require('node:test')('adds', () => require('node:assert').equal(require('../add')(1), 2));";

const newFolder = () => mkdtempSync(resolve('a b & c-'));
/** As npm starts a package's binary. */
const shim = (script) => `@node "${script}" %*\r\n`;

function workspace(files = {}) {
  const root = newFolder();
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  }
  const run = (command, options) =>
    runCommand(command, { workspaceRoot: root, cwd: root, safety, timeoutMs: 60_000, ...options });
  async function print(command, options) {
    const { status, stdout, stderr } = await run(command, options);
    assert.equal(status, 'passed', stderr);
    return stdout.trim();
  }
  return { root, run, print };
}

function runNodeTest(test, files, options) {
  const { root, run } = workspace({
    'package.json': JSON.stringify({ scripts: { test } }),
    'add.js': 'module.exports = (n) => n + 1;\n',
    'node_modules/.bin/c8.cmd': shim(resolve('../node_modules/c8/bin/c8.js')),
    ...files,
  });
  const folder = new Folder(root);
  const context = {
    ...{ check: { root: '.' }, folder, scratch: newFolder(), run, requireCommands() {} },
    ...{ owns: () => true, credits: () => false, ownFiles: () => ['add.js'], sourceFiles: () => ['add.js'] },
    resolve: (path) => relativeInside(root, resolve(root, path)),
  };
  return runSuite(context, findSuites(folder, {})[0], options);
}

/** Runs code as a fault in the folder `copy`, beside `outside`. `clean` is what the tests did without it. */
async function asFault(code, clean) {
  const { root, run } = workspace({
    'copy/fault.js': `const fs = require('fs'), path = require('path');\n${code}`,
    'copy/clean.js': clean ?? '',
    'copy/a b/part.js': '',
    'outside/kept.txt': 'kept',
  });
  const [copy, log] = [join(root, 'copy'), new HookLog(join(root, 'hook'))];
  const settings = { own: [copy], caches: [], isCopy: true, original: newFolder() };
  const start = (command, hasMetFault) =>
    run(command, {
      cwd: copy,
      finishEnv: (env) => log.withHook(env, { runner: 'mocha' }, { ...settings, hasMetFault }),
    });
  if (clean) await start('node clean.js', false);
  const { status } = await start('node fault.js', true);
  const events = log.take(new Secrets());
  assert.equal(readFileSync(join(root, 'outside/kept.txt'), 'utf8'), 'kept');
  const named = (kind) => valuesOf(events, kind).map((path) => relativeInside(copy, path));
  return { status, refusals: valuesOf(events, 'refusal').length, named };
}

const REMOVE = "require('fs').rmSync('../outside/kept.txt')";

const cases = {
  async 'a command gives its exit code, and runs in another folder'() {
    const { run, print } = workspace({ 'a b/c/here.js': 'console.log("here")' });
    assert.equal((await run('node -e "process.exit(3)"')).exitCode, 3);
    assert.equal(await print(inFolder('a b/c', 'node here.js')), 'here');
  },
  async 'a step in another folder leaves the next where it was'() {
    const { print } = workspace({
      'a/b/one.js': 'process.stdout.write("one ")',
      'two.js': 'console.log("two")',
    });
    assert.equal(await print(`${inFolder('a/b', 'node one.js')} && node two.js`), 'one two');
  },
  async "`Path` keeps its folders, and gets the packages' binaries"() {
    const { print } = workspace({ 'a.js': PRINT, 'node_modules/.bin/tool.cmd': shim('a.js') });
    assert(Object.keys(process.env).includes('Path'));
    assert.equal(await print('tool a'), '["a"]');
  },
  async 'words reach a program as they are'() {
    const { print } = workspace({ 'a.js': PRINT });
    assert.deepEqual(JSON.parse(await print(shellCommand(['node', 'a.js', ...WORDS]))), WORDS);
  },
  async "words reach a package's binary as they are"() {
    const { print } = workspace({ 'a.js': PRINT, 'node_modules/.bin/tool.cmd': shim('a.js') });
    // Wine's cmd expands a batch file's arguments once more.
    const words = WORDS.filter((word) => !word.includes('%'));
    assert.deepEqual(JSON.parse(await print(shellCommand(['tool', ...words]))), words);
  },
  async 'node --test reports its tests and its coverage'() {
    const { tests, coverage } = await runNodeTest(
      'node --test',
      { 'a b/a.test.js': TEST },
      { coverage: true },
    );
    assert.deepEqual(
      tests.map(({ file, status }) => [file, status]),
      [['a b/a.test.js', 'passed']],
    );
    assert.deepEqual(coverage.files['add.js'].lines, '1');
  },
  async 'a list of test files may be longer than a command line'() {
    const absent = Array.from({ length: 400 }, (_, at) => `a/[a long name of a folder]/${at}.test.js`);
    const files = ['a/a.test.js', ...absent];
    const { tests } = await runNodeTest('node --test', { 'a/a.test.js': TEST }, { files });
    assert.deepEqual(
      tests.map(({ status }) => status),
      ['passed'],
    );
  },
  async "Go's version is asked for with its variable, of a stand-in"() {
    const { root, print } = workspace({ 'node_modules/.bin/go.cmd': '@echo [%GOTOOLCHAIN%]\r\n' });
    const { versionCommand } = keyOfSuites([{ runner: 'go', cwd: '.', args: [], env: {} }], new Folder(root));
    assert.equal(await print(versionCommand), '[local]');
  },
  async 'the hook sees what is loaded, read and written in the copy'() {
    const { status, named } = await asFault(`
      require('./a b/part.js');
      fs.existsSync('a b\\\\absent.txt');
      fs.writeFileSync('a b/new.txt', '');
      fs.writeFileSync(path.resolve('upper.txt').toUpperCase(), '');
      fs.writeFileSync(path.toNamespacedPath('long.txt'), '');
      fs.writeFileSync(require('os').devNull, '');`);
    assert.equal(status, 'passed');
    assert.deepEqual(named('load'), ['fault.js', 'a b/part.js']);
    assert.deepEqual(named('read'), ['a b/absent.txt']);
    assert.deepEqual(named('write'), ['a b/new.txt', 'UPPER.TXT', 'long.txt']);
  },
  async 'the hook lets a fault fill a folder that the tests make outside'() {
    const { status } = await asFault(
      "fs.mkdirSync('../outside/made'); fs.writeFileSync('../outside/made/new.txt', '')",
      "require('fs').mkdirSync('../outside/made'); require('fs').rmdirSync('../outside/made')",
    );
    assert.equal(status, 'passed');
  },
  async 'the hook refuses each way out of the copy'() {
    for (const code of [
      REMOVE,
      "fs.writeFileSync('..\\\\outside\\\\kept.txt', '')",
      "fs.writeFileSync(path.resolve('../outside/kept.txt').slice(2), '')",
      "fs.writeFileSync(path.toNamespacedPath('../outside/kept.txt'), '')",
      "fs.writeFileSync('\\\\\\\\.\\\\' + path.resolve('../outside/kept.txt'), '')",
      "fs.writeFileSync(require('url').pathToFileURL('../outside/kept.txt'), '')",
      "fs.linkSync('../outside/kept.txt', 'second'); fs.writeFileSync('second', '')",
      `require('child_process').spawnSync(process.execPath, ['-e', "${REMOVE}"])`,
      "require('child_process').execSync('del ..\\\\outside\\\\kept.txt')",
    ])
      assert.equal(
        (await asFault(code).catch((error) => assert.fail(`${code}: ${error}`))).refusals,
        1,
        code,
      );
  },
};

async function main() {
  // Wine's terminal has no title, and Node crashes on reading none.
  process.title = 'cases';
  // Windows spells it so, and Wine does not.
  const { PATH } = process.env;
  delete process.env.PATH;
  process.env.Path = PATH;

  console.log(`Node ${process.version} on ${process.platform} ${release()}`);
  for (const [name, check] of Object.entries(cases)) {
    try {
      await check();
      console.log(`ok      ${name}`);
    } catch (error) {
      console.log(`FAILED  ${name}\n${error.message}`);
      process.exitCode = 1;
    }
  }
}
main();
