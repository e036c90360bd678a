import { Folder } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import { TestLoads } from './test-loads';

const SOURCES = ['app/fee.js', 'app/same.js', 'lib/index.js'];
const PROJECTS = [
  { name: 'app', root: 'app', dependencies: ['lib'] },
  { name: 'lib', root: 'lib', dependencies: [] },
];
const config = (body) => ({ 'app/jest.config.js': `module.exports = { ${body} };` });
const setUpBy = (file, text) => ({ ...config(`setupFiles: ['./${file}']`), [`app/${file}`]: text });

/** The sources on which a test depends that imports nothing. */
function reachedWithoutImport(files, args = []) {
  const workspace = new Folder(
    createWorkspace({
      ...Object.fromEntries(SOURCES.map((file) => [file, ''])),
      'app/package.json': { name: '@shop/app' },
      'app/fee.test.js': '',
      'lib/package.json': { name: '@shop/lib' },
      ...files,
    }).root,
  );
  const configFile = Object.keys(files).find((file) => file.includes('jest.config'));
  const suite = { runner: 'jest', cwd: 'app', args, launcher: [], env: {}, configFile };
  const loads = new TestLoads(workspace, PROJECTS, [suite], workspace.files(), []);
  return SOURCES.filter((file) => loads.mayLoad('app/fee.test.js', file));
}

it.each([
  ['a set-up file imports', setUpBy('jest.setup.js', "require('./same');"), ['app/same.js']],
  ['a set-up file imports by a computed path', setUpBy('jest.setup.js', "require('./' + name);"), SOURCES],
  ['a set-up file of any name does', setUpBy('matchers.js', "require('./' + name);"), SOURCES],
  ['a set-up file imports as a package', setUpBy('jest.setup.js', "require('@shop/lib');"), ['lib/index.js']],
  ['a mock imports by a computed path', { 'app/__mocks__/db.js': 'jest.requireActual(name);' }, SOURCES],
  ['a config imports as a package', config("...require('@shop/lib')"), ['lib/index.js']],
  [
    'a config names as a package',
    config("setupFilesAfterEnv: ['dotenv', '@shop/lib/all']"),
    ['lib/index.js'],
  ],
  ['a JSON config names', { 'app/jest.config.json': { setupFiles: ['<rootDir>/same.js'] } }, ['app/same.js']],
  ['a manifest names', { 'app/package.json': { jest: { preset: '@shop/lib' } } }, ['lib/index.js']],
])('takes every test to depend on what %s', (_, files, reached) => {
  expect(reachedWithoutImport(files)).toEqual(reached);
});

it('takes every test to depend on a package that the command preloads', () => {
  expect(reachedWithoutImport({}, ['--require', '@shop/lib'])).toEqual(['lib/index.js']);
});

it.each([
  [
    'a config that reads a file',
    config("displayName: '@shop/app', swc: readFileSync(`${__dirname}/.swcrc`)"),
  ],
  ['a fixture that imports nothing real', { 'app/test/input.js': "require('./missing');" }],
])('takes %s to give tests no source', (_, files) => {
  expect(reachedWithoutImport(files)).toEqual([]);
});
