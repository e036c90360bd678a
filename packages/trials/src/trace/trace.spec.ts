import { createWorkspace } from '@codedecay/testing';
import { namerFor } from './trace';

it('names what a tool has built, unless it is gone again', () => {
  const workspace = createWorkspace({ 'dist/fee.js': '' });
  const paths = ['dist/fee.js', 'vitest.config.ts.timestamp-1.mjs'].map((file) => workspace.path(file));
  const events = paths.map((value) => ({ kind: 'build', value }));

  expect(paths.map(namerFor({ root: workspace.root, ours: [] }, events))).toEqual(['dist/fee.js', undefined]);
});
