import { Folder } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import { LoadGraph } from './load-graph';

const FILES = ['app/a.ts', 'app/b.ts', 'app/b.native.ts', 'app/parts/index.ts', 'lib/x.ts'];
const workspace = () =>
  createWorkspace({
    ...Object.fromEntries(FILES.map((file) => [file, ''])),
    'app/tsconfig.json': { compilerOptions: { paths: { '~/*': ['./*'] } } },
    'lib/package.json': { name: '@shop/lib' },
    'node_modules/autoload/package.json': { version: '1.0.0' },
  });
const PROJECTS = ['app', 'lib'].map((name) => ({ name, root: name, dependencies: [] }));

it.each([
  ["import a from './a.js';", ['app/a.ts']],
  ["jest.requireActual('./b'); require('fs').appendFileSync('log', 'x');", ['app/b.ts', 'app/b.native.ts']],
  ["export * from '~/parts';", ['app/parts/index.ts']],
  ["import '@shop/lib/deep'; import 'autoload';", ['lib/x.ts']],
  ["require('./' + name);", FILES],
  ['await import(`./${name}.ts`);', FILES],
  ["import './built';", FILES],
  ["import '#alias';", FILES],
  ['readFileSync(path);', FILES],
  ["require('autoload')(__dirname);", FILES],
])('takes %s to load %j', (text, loaded) => {
  const graph = new LoadGraph(new Folder(workspace().write({ 'app/a.test.ts': text }).root), PROJECTS);
  expect(FILES.filter(graph.closureOf('app/a.test.ts').mayLoad)).toEqual(loaded);
});
