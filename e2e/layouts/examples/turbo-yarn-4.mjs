// Yarn 4 with `node_modules`, where a package's scripts see only the programs that it declares itself.
import assert from 'node:assert/strict';
import { turborepo } from '../turborepo.mjs';

export default {
  ...turborepo({
    turbo: '2.11.14',
    manifest: { packageManager: 'yarn@4.15.0' },
    files: { '.yarnrc.yml': 'nodeLinker: node-modules\nenableImmutableInstalls: false\n', 'yarn.lock': '' },
  }),
  npm: ['@yarnpkg/cli-dist@4.15.0'],
  install: ['yarn install'],

  async more(repository) {
    await repository.append('packages/till/src/index.js', 'total(1);\n').gate();
    const { report, output } = await repository.gate();
    assert.equal(report.toolAdapters.find(({ kind }) => kind === 'coverage').cached, true, output);
  },
};
