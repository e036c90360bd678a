// One root Jest config with `projects`, in Jest 29, whose `-w` takes a value. One package has a suite of its own.
import assert from 'node:assert/strict';

const source = (factor) => `exports.scale = (n) => {\n  return n * ${factor};\n};\n`;
const test = (name, expected) =>
  `it('${name}', () => expect(require('./index').scale(5)).toBe(${5 * expected}));\n`;

export default {
  files: {
    'package.json': {
      private: true,
      workspaces: ['packages/*'],
      scripts: { test: 'jest -w 2 --testPathIgnorePatterns /own/' },
      devDependencies: { jest: '29.7.0' },
    },
    'jest.config.js': "module.exports = { projects: ['<rootDir>/packages/*'] };\n",
    'packages/two/package.json': { name: 'two' },
    'packages/two/index.js': source(2),
    'packages/two/index.test.js': test('doubles', 2),
    'packages/three/package.json': { name: 'three' },
    'packages/three/index.js': source(3),
    'packages/three/index.test.js': test('triples', 3),
    'packages/own/package.json': {
      name: 'own',
      scripts: { test: 'jest' },
      jest: {},
      dependencies: { two: '*' },
    },
    'packages/own/index.js': "exports.scale = (n) => require('two').scale(n) * 2;\n",
    'packages/own/index.test.js': test('quadruples', 4),
  },
  install: ['npm install'],
  edit: { file: 'packages/three/index.js', from: 'n * 3', to: '3 * n' },
  test: {
    file: 'packages/two/new.test.js',
    text: (body) => `const { half } = require('./index');\nit('is new', () => { ${body} });\n`,
    call: 'half(4)',
    value: 2,
  },
  plant: {
    file: 'packages/two/index.js',
    text: 'exports.half = (n) => {\n  return n / 2;\n};\n',
    line: 'n / 2',
  },

  async more(repository) {
    const { report } = await repository.edit('packages/two/index.js', 'n * 2', '2 * n').gate();
    const tests = report.toolAdapters.flatMap((entry) => entry.tests ?? []).map(({ name }) => name);
    assert.deepEqual(tests.sort(), ['doubles', 'quadruples']);
  },
};
