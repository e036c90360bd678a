import { createPathResolver, Folder, runCommand } from '@codedecay/core';
import { createWorkspace, temporaryFolder } from '@codedecay/testing';
import { findSuites } from '../suites';
import { mutate } from './mutate';
import { planStryker } from './plan';

describe('mutate', () => {
  it('tries only the mutants inside an exact span', async () => {
    const { root } = createWorkspace({
      'package.json': { name: 'shop' },
      'vitest.config.mjs': 'export default { test: { globals: true } };',
      'sum.js': 'export function sum(a, b) {\n  return [a + b, a * b, a - b];\n}\n',
      'sum.test.js': "import { sum } from './sum.js';\ntest('adds', () => expect(sum(2, 3)[0]).toBe(5));\n",
    }).withTools();
    const folder = new Folder(root);
    const safety = { allowCommands: true, capabilityPolicy: { allow: [] } };
    const place = { workspaceRoot: root, safety, timeoutMs: 200_000 };
    const context = {
      folder,
      scratch: temporaryFolder(),
      cores: 1,
      resolve: createPathResolver(root),
      owns: () => true,
      requireCommands() {},
      run: (command, options) => runCommand(command, { ...place, ...options }),
    };
    const span = { line: 2, column: 18, endLine: 2, endColumn: 23 };

    const { plan } = planStryker({ folder, suites: findSuites(folder, {}), settings: {} });
    expect(await mutate(context, plan, { targets: { 'sum.js': [span] } })).toMatchObject([
      { ...span, file: 'sum.js', replacement: 'a / b', status: 'survived', ranBy: ['adds'] },
    ]);
  });
});
