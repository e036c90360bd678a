import { realpathSync, symlinkSync } from 'node:fs';
import { listFiles } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import { Mirror } from './mirror';

function mirrored() {
  const workspace = createWorkspace({
    '.gitignore': 'node_modules\ndist\n',
    'a/x.js': 'x',
    'a/dist/x.js': 'built',
    'shared/rates.json': 'rates',
    'node_modules/left-pad/index.js': '',
  }).commit();
  symlinkSync('../a', workspace.path('node_modules/a'));
  const copy = createWorkspace();
  return { workspace, copy, mirror: new Mirror(workspace.root, copy.root, ['a']) };
}

it('holds a project with what git ignores, and leads its package name to the copy', () => {
  const { workspace, copy } = mirrored();
  expect([copy.read('a/dist/x.js'), copy.has('.git/index')]).toEqual(['built', false]);
  expect(realpathSync(copy.path('node_modules/a'))).toBe(copy.path('a'));
  expect(realpathSync(copy.path('node_modules/left-pad'))).toBe(workspace.path('node_modules/left-pad'));
});

it('can tell a test where its top is, and then still lists its files', () => {
  const { copy } = mirrored();
  expect(copy.git('-C', 'a', 'rev-parse', '--show-toplevel')).toBe(copy.root);
  expect([copy.git('-C', 'a', 'status', '--short'), listFiles(copy.path('a'))]).toEqual(['', ['x.js']]);
});

it('never writes into the workspace, and forgets the overlay before', () => {
  const { workspace, copy, mirror } = mirrored();
  const state = () =>
    ['a/x.js', 'a/new.js', 'shared/rates.json'].map((file) => copy.has(file) && copy.read(file));

  mirror.lay({ 'a/x.js': null, 'a/new.js': 'new', 'shared/rates.json': 'other' });
  expect(state()).toEqual([false, 'new', 'other']);
  expect(workspace.git('status', '--short')).toBe('');
  mirror.lay({});
  expect(state()).toEqual(['x', false, 'rates']);
});
