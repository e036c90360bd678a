// AVA behind a linter.
import { triesFaults } from '../faults.mjs';

const spec = (title, check) =>
  `import test from 'ava';\nimport { vat } from '../index.js';\ntest('${title}', (t) => t.is(${check}));\n`;

export default {
  files: {
    'package.json': {
      name: 'tax',
      type: 'module',
      scripts: { test: 'eslint . && ava --verbose' },
      devDependencies: { ava: '6' },
    },
    'index.js': 'export function vat(net) {\n  return net / 5;\n}\n',
    'test/fifth.js': spec('is a fifth', 'vat(10), 2'),
    'test/zero.js': spec('is none of nothing', 'vat(0), 0'),
  },
  install: ['npm install'],
  edit: { file: 'index.js', from: 'net / 5', to: 'net * 0.2' },
  test: {
    file: 'test/new.js',
    text: (body) =>
      `import test from 'ava';\nimport { levy } from '../index.js';\ntest('is new', (t) => { ${body} t.pass(); });\n`,
    call: 'levy(40)',
    value: 2,
  },
  plant: { file: 'index.js', text: 'export function levy(net) {\n  return net / 20;\n}\n', line: 'net / 20' },
  more: (repository) =>
    triesFaults(repository, {
      source: { file: 'index.js', from: 'net / 5', to: 'net / 4' },
      tests: ['test/fifth.js', 'test/zero.js'],
    }),
};
