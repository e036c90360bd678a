// Nx's Jest executor under a target that only gathers, a library that only its dependent tests, a `default`
// input that leaves tests out, and a root file that a test reads.
import assert from 'node:assert/strict';

const jestTarget = (root) => ({
  executor: '@nx/jest:jest',
  options: { jestConfig: `${root}/jest.config.js` },
});

export default {
  files: {
    'package.json': { name: 'depot', private: true, devDependencies: { nx: '24.1.1', jest: '30.5.2' } },
    'nx.json': { namedInputs: { default: ['{projectRoot}/src/**/*'] } },
    'rates.json': '3\n',
    'libs/stock/project.json': { name: 'stock' },
    'libs/stock/src/index.js': 'exports.left = (count) => {\n  return count - 1;\n};\n',
    'apps/till/project.json': {
      name: 'till',
      implicitDependencies: ['stock'],
      targets: {
        test: { executor: 'nx:noop', dependsOn: ['unit-test'] },
        'unit-test': jestTarget('apps/till'),
      },
    },
    'apps/till/jest.config.js': 'module.exports = {};\n',
    'apps/till/src/sell.js':
      "const { left } = require('../../../libs/stock/src');\nexports.sell = () => left(require('../../../rates.json'));\n",
    'apps/till/test/sell.test.js': "it('sells', () => expect(require('../src/sell').sell()).toBe(2));\n",
  },
  install: ['npm install'],
  edit: { file: 'libs/stock/src/index.js', from: 'count - 1', to: '-1 + count' },
  test: {
    file: 'apps/till/test/half.test.js',
    text: (body) =>
      `const { half } = require('../../../libs/stock/src');\nit('is new', () => { ${body} });\n`,
    call: 'half(4)',
    value: 2,
  },
  plant: {
    file: 'libs/stock/src/index.js',
    text: 'exports.half = (n) => {\n  return n / 2;\n};\n',
    line: 'n / 2',
  },

  async more(repository) {
    const everything = () => repository.run('nx run-many -t codedecay-execute');
    assert.equal((await everything()).exitCode, 0);
    for (const files of [
      { 'rates.json': '4\n' },
      { 'apps/till/test/new.test.js': "it('fails', () => fail());\n" },
    ]) {
      repository.reset().write(files);
      for (const { exitCode, output, report } of [await repository.gate(), await everything()]) {
        assert.equal(exitCode, 1, output);
        assert.equal(report.findings[0].rule, 'failed-test', output);
      }
    }
  },
};
