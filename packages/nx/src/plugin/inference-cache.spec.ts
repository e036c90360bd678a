import { createWorkspace } from '@codedecay/testing';
import { jest } from '@jest/globals';
import { inferProjects } from './infer';
import { untilFilesChange } from './inference-cache';

const MANIFESTS = ['package.json', 'libs/a/project.json'];

function openExample() {
  const workspace = createWorkspace({
    'nx.json': {},
    'package.json': { name: 'top' },
    'libs/a/project.json': { name: 'a' },
    'libs/a/jest.config.js': "require('../../tools/preset.js'); require('../../tools/later.js');",
    'tools/preset.js': '',
    'tools/shared.js': '',
  }).configure({ toolAdapters: { coverage: true, stryker: true, playwright: true } });
  const infer = jest.fn(async (onRead) => inferProjects(workspace.root, MANIFESTS, {}, onRead));
  return { workspace, infer, cached: (inputs = '') => untilFilesChange(workspace.root, inputs, infer) };
}

/** The cache's own folder is new in the workspace at first, so the second run is the one that is kept. */
async function settled(example) {
  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 10_000);
  await example.cached();
  const before = await example.cached();
  example.infer.mockClear();
  return before;
}

beforeEach(() => delete process.env.NX_WORKSPACE_DATA_DIRECTORY);
afterEach(() => jest.restoreAllMocks());

it('infers nothing while its files and inputs are unchanged', async () => {
  const example = openExample();
  const before = await settled(example);
  expect([await example.cached(), example.infer.mock.calls.length]).toEqual([before, 0]);
  await example.cached('other options');
  expect(example.infer).toHaveBeenCalledTimes(1);
});

it('keeps nothing that rests on a file written a moment ago', async () => {
  const { cached, infer } = openExample();
  for (let round = 0; round < 3; round++) await cached();
  expect(infer).toHaveBeenCalledTimes(3);
});

it.each([
  ['the config', { '.codedecay/config.yml': 'version: 1' }],
  ["a runner's config that is gone", { 'libs/a/jest.config.js': null }],
  ['a file that a config imports', { 'tools/preset.js': "require('./shared.js');" }],
  ['a file that a config names, and that is new', { 'tools/later.js': '' }],
  ['a new root file', { 'babel.config.js': '' }],
  ['a project', { 'libs/a/project.json': { name: 'a', targets: { test: { dependsOn: ['build'] } } } }],
  ['nx.json', { 'nx.json': { targetDefaults: { test: { dependsOn: ['^build'] } } } }],
  ['a tool that a project starts to use', { 'libs/a/playwright.config.js': '' }],
])('sees a change to %s', async (_, files) => {
  const example = openExample();
  const before = await settled(example);
  example.workspace.write(files);
  const after = await example.cached();
  expect(after).not.toEqual(before);
  expect(after).toEqual(inferProjects(example.workspace.root, MANIFESTS));
});
