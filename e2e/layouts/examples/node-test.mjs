// `tsx --test` behind c8, with a package that its dependent loads as source.
import { triesFaults } from '../faults.mjs';

const scripts = { test: 'c8 --include "src/**" --100 tsx --test src/*.test.ts' };
const spec = (imports, title, check) =>
  `import assert from 'node:assert';\nimport { test } from 'node:test';\n${imports}\ntest('${title}', () => assert.equal(${check}));\n`;

export default {
  files: {
    'package.json': { private: true, workspaces: ['packages/*'], devDependencies: { tsx: '4.23.16' } },
    'packages/tax/package.json': { name: 'tax', type: 'module', exports: './src/index.ts', scripts },
    'packages/tax/src/index.ts':
      'export function vat(net: number) {\n  return net / 5;\n}\n\nexport function duty(net: number) {\n  return net / 10;\n}\n',
    'packages/tax/src/vat.test.ts': spec("import { vat } from './index.js';", 'is a fifth', 'vat(10), 2'),
    'packages/tax/src/zero.test.ts': spec("import { vat } from './index.js';", 'is none', 'vat(0), 0'),
    'packages/till/package.json': { name: 'till', type: 'module', dependencies: { tax: '*' }, scripts },
    'packages/till/src/total.ts':
      "import { duty } from 'tax';\nexport const total = (net: number) => net + duty(net);\n",
    'packages/till/src/total.test.ts': spec("import { total } from './total.js';", 'adds', 'total(10), 11'),
  },
  install: ['npm install'],
  // Only the tests of `till` run this line.
  edit: { file: 'packages/tax/src/index.ts', from: 'net / 10', to: 'net * 0.1' },
  test: {
    file: 'packages/tax/src/new.test.ts',
    text: (body) =>
      `import { it } from 'node:test';\nimport { levy } from './index.js';\nit('is new', () => { ${body} });\n`,
    call: 'levy(40)',
    value: 2,
  },
  plant: {
    file: 'packages/tax/src/index.ts',
    text: 'export const levy = (net: number) => net / 20;\n',
    line: 'net / 20',
  },
  more: (repository) =>
    triesFaults(repository, {
      source: { file: 'packages/tax/src/index.ts', from: 'net / 5', to: 'net / 4' },
      tests: ['packages/tax/src/vat.test.ts', 'packages/tax/src/zero.test.ts'],
    }),
};
