import { createWorkspace } from '@codedecay/testing';
import { createScope } from '../change/scope';
import { openWorkspace } from '../workspace/workspace';
import { planChecks } from './checks';
import { createKeyMaker, digestOf } from './keys';

async function digestsIn({ root }) {
  const workspace = openWorkspace(root);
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
