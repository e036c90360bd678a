import { createWorkspace } from '@codedecay/testing';
import { createScope } from '../change/scope';
import { beyondGraph } from '../workspace/reaches';
import { openWorkspace } from '../workspace/workspace';
import { planChecks } from './checks';
import { dueBeyondGraph } from './due';
import { createKeyMaker, digestOf } from './keys';

async function digestsIn({ root }, globalEnv = []) {
  const opened = openWorkspace(root);
  const projects = beyondGraph(opened.folder, opened.projects).map((project) => ({ ...project, globalEnv }));
  const workspace = { ...opened, projects };
  const scope = createScope({ files: [] }, workspace.projects, workspace.config.gate, () => undefined);
  const keyOf = createKeyMaker(workspace, scope);
  return Promise.all(planChecks(workspace).map(async (check) => digestOf(await keyOf(check))));
}

it.each([
  ["the workspace's", 'node_modules/linter', true],
  ["the project's", 'a/node_modules/transformer', true],
  ["another project's", 'b/node_modules/other', false],
  ['an optional', 'node_modules/for-one-platform', false],
])("holds %s dependency's installed version (%s): %s", async (_, folder, isHeld) => {
  const own = { command: 'make', reportPath: 'out' };
  const workspace = createWorkspace({
    'package.json': {
      workspaces: ['a', 'b'],
      devDependencies: { linter: '*' },
      optionalDependencies: { 'for-one-platform': '*' },
    },
    'a/package.json': { name: 'a', dependencies: { transformer: '*' } },
    'b/package.json': { name: 'b', dependencies: { other: '*' } },
  }).configure({
    projects: {
      a: { toolAdapters: { coverage: { command: 'make' }, stryker: own }, customAdapters: { lint: own } },
    },
  });
  const installing = (version) => digestsIn(workspace.write({ [`${folder}/package.json`]: { version } }));
  const [before, after] = [await installing('1.0.0'), await installing('2.0.0')];
  expect(after.map((digest, at) => digest !== before[at])).toEqual([isHeld, isHeld, isHeld]);
});

describe("a project that its task runner's graph does not lead to", () => {
  const shop = (more = {}) =>
    createWorkspace({
      'package.json': { workspaces: ['p/*'] },
      'p/shop/package.json': { name: 'shop', scripts: { build: 'make' } },
      'p/shop/label.js': "require('../money');",
      'p/money/package.json': { name: 'money', dependencies: { digits: '*' } },
      'p/digits/package.json': { name: 'digits' },
      'p/other/package.json': { name: 'other' },
    })
      .configure({ projects: { shop: { toolAdapters: { coverage: { command: 'make', ...more } } } } })
      .commit();

  it.each([
    ['p/money/index.js', true],
    ['p/digits/index.js', true],
    ['p/other/index.js', false],
  ])('holds %s in its key: %s', async (file, isHeld) => {
    const workspace = shop();
    const [before] = await digestsIn(workspace);
    const [after] = await digestsIn(workspace.write({ [file]: 'edited' }));
    expect(after !== before).toBe(isHeld);
  });

  it.each([
    [[], ['shop:coverage']],
    [['build'], []],
  ])('can go without the runner where it needs %j first: %j', (dependsOn, ids) => {
    const opened = openWorkspace(shop({ dependsOn }).root);
    const projects = beyondGraph(opened.folder, opened.projects);
    const due = dueBeyondGraph(planChecks({ ...opened, projects }), projects, ['p/money/index.js']);
    expect(due.map(({ id }) => id)).toEqual(ids);
  });
});

it.each([
  [['MY_*'], [], true],
  [['*_STRICT', '!OTHER'], [], true],
  [['MY_*', '!MY_STR*'], [], false],
  [['MY_\\*'], [], false],
  [[], ['MY_STRICT'], true],
  [['!MY_STRICT'], ['MY_*'], true],
])('holds MY_STRICT under env %j and globalEnv %j: %s', async (env, globalEnv, isHeld) => {
  const workspace = createWorkspace({ 'package.json': {} }).configure({
    toolAdapters: { coverage: { command: 'make', env } },
  });
  const [before] = await digestsIn(workspace, globalEnv);
  process.env['MY_STRICT'] = '1';
  const [after] = await digestsIn(workspace, globalEnv).finally(() => delete process.env['MY_STRICT']);
  expect(after !== before).toBe(isHeld);
});
