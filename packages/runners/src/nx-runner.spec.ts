import { Folder } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import { batchFlags } from './nx-runner';

it.each([
  ['22.3.3', [], ['--batch']],
  ['22.3.3', ['^build'], []],
  ['22.6.0', [], []],
])('under Nx %s, gives checks that depend on %j the flags %j', (version, dependsOn, flags) => {
  const workspace = createWorkspace({ 'node_modules/nx/package.json': { name: 'nx', version } });
  expect(batchFlags(new Folder(workspace.root), [{ dependsOn }])).toEqual(flags);
});
