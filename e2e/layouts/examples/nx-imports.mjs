// A library with no tests, whose dependent Nx knows of only from an import. No plugin sees that edge in time.
import assert from 'node:assert/strict';

const TEST = {
  file: 'apps/till/half.test.js',
  text: (body) =>
    `import { it } from 'vitest';\nimport { half } from '@depot/stock';\nit('is new', () => { ${body} });\n`,
  call: 'half(4)',
  value: 2,
};
const PLANT = {
  file: 'libs/stock/index.js',
  text: 'export function half(n) {\n  return n / 2;\n}\n',
  line: 'n / 2',
};

export default {
  files: {
    'package.json': {
      name: 'depot',
      private: true,
      devDependencies: { nx: '24.1.1', typescript: '5', vitest: '4' },
    },
    'nx.json': { pluginsConfig: { '@nx/js': { analyzeSourceFiles: true } } },
    'tsconfig.base.json': {
      compilerOptions: { baseUrl: '.', paths: { '@depot/stock': ['libs/stock/index.js'] } },
    },
    'libs/stock/project.json': { name: 'stock' },
    'libs/stock/index.js': 'export function left(count) {\n  return count - 1;\n}\n',
    'apps/till/project.json': {
      name: 'till',
      targets: { test: { command: 'vitest run', options: { cwd: 'apps/till' } } },
    },
    'apps/till/vitest.config.mjs':
      "export default { resolve: { alias: { '@depot/stock': `${import.meta.dirname}/../../libs/stock/index.js` } } };\n",
    'apps/till/sell.test.js':
      "import { expect, it } from 'vitest';\nimport { left } from '@depot/stock';\nit('sells', () => expect(left(3)).toBe(2));\n",
  },
  install: ['npm install'],
  edit: { file: 'libs/stock/index.js', from: 'count - 1', to: '-1 + count' },
  test: TEST,
  plant: PLANT,

  async more(repository) {
    repository.append(PLANT.file, PLANT.text).write({ [TEST.file]: TEST.text(`${TEST.call};`) });
    for (const command of [
      'codedecay execute --base main',
      'nx affected -t codedecay-execute --base main',
      'NX_BASE=main nx run stock:codedecay-execute',
    ]) {
      const { output, report } = await repository.run(command);
      assert.ok(
        report.findings.some(({ rule }) => rule === 'surviving-mutant'),
        `${command}\n${output}`,
      );
    }
  },
};
