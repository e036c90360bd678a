// One root Vitest config, no script in the packages, and a package that its dependent loads built.
import assert from 'node:assert/strict';

const BUILD = 'esbuild src/index.js --bundle --format=esm --sourcemap --outfile=dist/index.js';

export default {
  files: {
    '.gitignore': 'node_modules\ndist\n',
    'package.json': {
      private: true,
      type: 'module',
      workspaces: ['packages/*', 'examples/*'],
      scripts: { test: 'vitest --silent' },
      devDependencies: { vitest: '4.1.12', esbuild: '0.28.2' },
    },
    'vitest.config.js': 'export default { test: { globals: true } };\n',
    'packages/tax/package.json': {
      name: 'tax',
      type: 'module',
      exports: './dist/index.js',
      scripts: { build: BUILD },
    },
    'packages/tax/src/index.js':
      'export function vat(net) {\n  return net / 5;\n}\n\nexport function duty(net) {\n  return net / 10;\n}\n',
    'packages/tax/src/index.test.js':
      "import { vat } from './index.js';\nit('is a fifth', () => expect(vat(10)).toBe(2));\n",
    'packages/till/package.json': { name: 'till', type: 'module', dependencies: { tax: '*' } },
    'packages/till/src/total.js':
      "import { duty } from 'tax';\nexport const total = (net) => net + duty(net);\n",
    'packages/till/src/total.test.js':
      "import { total } from './total.js';\nit('adds', () => expect(total(10)).toBe(11));\n",
    'examples/kiosk/package.json': { name: 'kiosk', type: 'module', dependencies: { till: '*' } },
    'examples/kiosk/main.js': 'console.log(1);\n',
  },
  install: ['npm install'],
  // Only the tests of `till` run this line, and they run it in the build.
  edit: { file: 'packages/tax/src/index.js', from: 'net / 10', to: 'net * 0.1' },
  test: {
    file: 'packages/tax/src/new.test.js',
    text: (body) => `import { levy } from './index.js';\nit('is new', () => { ${body} });\n`,
    call: 'levy(40)',
    value: 2,
  },
  plant: {
    file: 'packages/tax/src/index.js',
    text: 'export function levy(net) {\n  return net / 20;\n}\n',
    line: 'net / 20',
  },

  async more(repository) {
    const { report } = await repository
      .edit('packages/till/src/total.js', 'net + duty(net)', 'duty(net) + net')
      .gate();
    const tests = report.toolAdapters.flatMap((entry) => entry.tests ?? []).map(({ name }) => name);
    assert.deepEqual(tests, ['adds']);
    assert.equal(
      (await repository.reset().append('examples/kiosk/main.js', 'console.log(2);\n').gate()).exitCode,
      0,
    );
  },
};
