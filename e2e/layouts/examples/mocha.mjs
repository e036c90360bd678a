// Mocha behind nyc, on TypeScript, with a package that its dependent loads as a bundle.
import assert from 'node:assert/strict';
import { triesFaults } from '../faults.mjs';

const BUILD = 'esbuild src/index.ts --bundle --format=cjs --sourcemap --outfile=dist/index.js';
const spec = (imports, title, check) =>
  `import assert from 'node:assert';\n${imports}\nit('${title}', () => assert.equal(${check}));\n`;

export default {
  files: {
    '.gitignore': 'node_modules\ndist\n',
    'package.json': {
      private: true,
      workspaces: ['packages/*'],
      devDependencies: { mocha: '12.0.3', nyc: '17', tsx: '4.23.16', esbuild: '0.28.2' },
    },
    '.mocharc.json': { extension: ['ts'] },
    'packages/tax/package.json': {
      name: 'tax',
      main: 'dist/index.js',
      scripts: { build: BUILD, test: 'nyc --require tsx/cjs --exclude "src/generated/**" mocha' },
    },
    'packages/tax/src/index.ts': "export { vat, duty } from './rates';\n",
    'packages/tax/src/rates.ts':
      'export function vat(net: number) {\n  return net / 5;\n}\n\nexport function duty(net: number) {\n  return net / 10;\n}\n',
    'packages/tax/test/vat.ts': spec("import { vat } from '../src';", 'is a fifth', 'vat(10), 2'),
    'packages/tax/test/zero.ts': spec("import { vat } from '../src';", 'is none of nothing', 'vat(0), 0'),
    'packages/till/package.json': {
      name: 'till',
      dependencies: { tax: '*' },
      scripts: { test: 'mocha --require tsx/cjs --parallel' },
    },
    'packages/till/src/total.ts':
      "import { duty } from 'tax';\nexport const total = (net: number) => net + duty(net);\n",
    'packages/till/test/total.ts': spec("import { total } from '../src/total';", 'adds', 'total(10), 11'),
  },
  install: ['npm install'],
  // Only the tests of `till` run this line, and they run it in the bundle.
  edit: { file: 'packages/tax/src/rates.ts', from: 'net / 10', to: 'net * 0.1' },
  test: {
    file: 'packages/tax/test/new.ts',
    text: (body) => `import { levy } from '../src/rates';\nit('is new', () => { ${body} });\n`,
    call: 'levy(40)',
    value: 2,
  },
  // The bundler drops this one.
  plant: {
    file: 'packages/tax/src/rates.ts',
    text: 'export function levy(net: number) {\n  return net / 20;\n}\n',
    line: 'net / 20',
  },

  async more(repository) {
    const generated = { 'packages/tax/src/generated/client.ts': 'export const call = () => 1;\n' };
    const { exitCode, output } = await repository.write(generated).gate();
    assert.equal(exitCode, 0, output);
    await triesFaults(repository, {
      source: { file: 'packages/tax/src/rates.ts', from: 'net / 5', to: 'net / 4' },
      tests: ['packages/tax/test/vat.ts', 'packages/tax/test/zero.ts'],
    });
  },
};
