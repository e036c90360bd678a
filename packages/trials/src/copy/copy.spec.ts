import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { createWorkspace, temporaryFolder, TestWorkspace } from '@codedecay/testing';
import { Copy, startOf } from './copy';
import { takePlace } from './places';

function copied(prepare?) {
  const workspace = createWorkspace({
    '.gitignore': 'node_modules\ndist\ndata\n',
    'a/x.js': 'x',
    'a/dist/x.js': 'built',
    'b/rates.json': 'rates',
    'node_modules/left-pad/index.js': '',
    'node_modules/.cache/old': '',
  }).commit();
  symlinkSync('../a', workspace.path('node_modules/a'));
  prepare?.(workspace);
  const copy = new Copy(temporaryFolder(), workspace.root, startOf(workspace.root));
  copy.startOver();
  return { workspace, copy, inside: new TestWorkspace(copy.root) };
}

it('holds every project as real files, with its builds, and leads package names to them', () => {
  const { workspace, inside } = copied();
  for (const file of ['a/x.js', 'a/dist/x.js', 'b/rates.json'])
    expect(realpathSync(inside.path(file))).toBe(inside.path(file));
  expect(realpathSync(inside.path('node_modules/a'))).toBe(inside.path('a'));
  expect(realpathSync(inside.path('node_modules/left-pad'))).toBe(workspace.path('node_modules/left-pad'));
  expect(inside.has('node_modules/.cache')).toBe(false);
});

it('keeps links as they are, but never one into the workspace, and passes over a socket', async () => {
  const server = createServer();
  const { inside } = copied((workspace) => {
    symlinkSync('a', workspace.path('current'));
    symlinkSync('nowhere', workspace.path('dangling'));
    symlinkSync(workspace.path('b'), workspace.path('absolute'));
    server.listen(workspace.path('a/dist/s'));
  });
  server.close();
  expect(['current', 'dangling', 'absolute'].map((name) => readlinkSync(inside.path(name)))).toEqual([
    'a',
    'nowhere',
    inside.path('b'),
  ]);
  expect(inside.has('a/dist/s')).toBe(false);
});

it('links a large ignored file instead of copying it, unless it is a database', () => {
  const large = Buffer.alloc(2_000_000);
  const { inside } = copied((workspace) =>
    workspace.write({ 'data/film.bin': large, 'data/dev.sqlite': large, 'tracked.bin': large }),
  );
  const isLink = (file) => lstatSync(inside.path(file)).isSymbolicLink();
  expect(['data/film.bin', 'data/dev.sqlite', 'tracked.bin'].map(isLink)).toEqual([true, false, false]);
});

it("has the workspace's history, which nothing in it can change", () => {
  const { workspace, inside } = copied();
  const head = workspace.git('rev-parse', 'HEAD');
  expect([
    inside.git('rev-parse', 'HEAD'),
    inside.git('status', '--short'),
    inside.git('branch', '--show-current'),
  ]).toEqual([head, '', 'main']);
  inside.write({ 'new.js': '' }).commit();
  expect([workspace.git('rev-parse', 'HEAD'), workspace.git('status', '--short')]).toEqual([head, '']);
});

it('forgets an overlay, and whatever a trial has left', () => {
  const { workspace, copy, inside } = copied();
  const state = () =>
    ['a/x.js', 'c/new.js', 'b/rates.json'].map((file) => inside.has(file) && inside.read(file));
  copy.lay({ 'a/x.js': null, 'c/new.js': 'new', 'b/rates.json': 'other' });
  expect(state()).toEqual([false, 'new', 'other']);
  copy.lay({});
  expect(state()).toEqual(['x', false, 'rates']);

  inside.write({ 'a/x.js': 'y', 'left/over': '', b: 'now a file' });
  chmodSync(inside.path('left'), 0o500);
  rmSync(copy.tmp, { recursive: true });
  copy.reset();
  expect([...state(), inside.has('left'), statSync(copy.tmp).isDirectory()]).toEqual([
    'x',
    false,
    'rates',
    false,
    true,
  ]);
  expect(workspace.git('status', '--short')).toBe('');
});

it("keeps what a runner's set-up has made as the start of each trial", () => {
  const { copy, inside } = copied();
  inside.write({ 'seed.json': 'seeded' });
  copy.keepAsIs();
  inside.write({ 'seed.json': 'spoilt', 'more.json': '' });
  copy.reset();
  expect([inside.read('seed.json'), inside.has('more.json')]).toEqual(['seeded', false]);
  copy.startOver();
  expect(inside.has('seed.json')).toBe(false);
});

it("leaves a warm runner's cache alone, and nothing beside it", () => {
  const { copy, inside } = copied();
  const files = ['deps/react.js', 'deps-old/react.js', 'other'].map((file) => `node_modules/.cache/${file}`);
  copy.keepAsIs([inside.path('node_modules/.cache/deps')]);
  inside.write(Object.fromEntries(files.map((file) => [file, ''])));
  copy.reset();
  expect(files.map((file) => inside.has(file))).toEqual([true, false, false]);
  copy.startOver();
  expect(inside.has('node_modules/.cache')).toBe(false);
});

it('keeps for a while what earlier tests have made, changed or deleted', () => {
  const { copy, inside } = copied();
  inside.write({ 'seed.json': 'seeded', 'gone.json': '' });
  copy.keepAsIs();
  const state = () =>
    ['seed.json', 'gone.json', 'made/a'].map((file) => inside.has(file) && inside.read(file));
  rmSync(inside.path('gone.json'));
  inside.write({ 'seed.json': 'used', 'made/a': 'a' });
  copy.keepForNow(['seed.json', 'gone.json', 'made/a'].map((file) => inside.path(file)));
  inside.write({ 'seed.json': 'spoilt', 'gone.json': 'back', 'made/a': 'spoilt' });
  copy.reset();
  expect(state()).toEqual(['used', false, 'a']);
  copy.dropKept();
  expect(state()).toEqual(['seeded', '', false]);
});

it("gives a home folder with the tools' things, and none of the user's", () => {
  const { HOME } = process.env;
  const home = createWorkspace({
    '.gitconfig': '[user]\n\tname = Trial\n',
    '.cache/ms-playwright/chromium-1/chrome': 'browser',
    '.asdf/shims/node': 'shim',
    '.cache/ms-playwright/b/running': '',
    '.m2/repository/a.jar': 'jar',
    'go/pkg/mod/a.go': 'module',
    '.cache/myapp/state': '',
    'notes.txt': '',
  });
  process.env.HOME = home.root;
  const own = new TestWorkspace(copied().copy.home);
  process.env.HOME = HOME;
  const files = [
    '.cache/ms-playwright/chromium-1/chrome',
    '.asdf/shims/node',
    '.m2/repository/a.jar',
    'go/pkg/mod/a.go',
  ];
  expect(files.map((file) => readFileSync(own.path(file), 'utf8'))).toEqual([
    'browser',
    'shim',
    'jar',
    'module',
  ]);
  expect([own.has('notes.txt'), own.has('.cache/myapp'), own.has('.cache/ms-playwright/b')]).toEqual([
    false,
    false,
    false,
  ]);
  const env = { PATH: process.env.PATH, HOME: own.root };
  expect(execFileSync('git', ['config', '--global', 'user.name'], { env, encoding: 'utf8' })).toBe('Trial\n');
});

it('lies in a place that is locked, closed to others, and empty afterwards', async () => {
  const [one, other] = [await takePlace(), await takePlace()];
  expect([one.path === other.path, statSync(`${one.path}/..`).mode & 0o777]).toEqual([false, 0o700]);
  const place = new TestWorkspace(one.path).write({ mine: '' });
  one.release();
  other.release();
  expect(place.has('mine')).toBe(false);
});
