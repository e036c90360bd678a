// Bun as the installer and the runner, with a config that would send its coverage elsewhere.
import assert from 'node:assert/strict';
import { triesFaults } from '../faults.mjs';

const spec = (imports, title, call, value) =>
  `import { expect, test } from 'bun:test';\n${imports}\ntest('${title}', () => expect(${call}).toBe(${value}));\n`;
const scripts = { test: 'bun test' };

export default {
  npm: ['bun@1.3.1'],
  files: {
    'package.json': { private: true, workspaces: ['packages/*'], devDependencies: { ms: '2.1.3' } },
    'packages/tax/package.json': { name: 'tax', exports: './src/index.ts', scripts },
    'packages/tax/bunfig.toml':
      '[test]\npreload = ["./test/setup.ts"]\ncoverageDir = "reports"\ncoverageThreshold = 1.0\ncoveragePathIgnorePatterns = ["src/generated/**"]\n',
    'packages/tax/test/setup.ts': 'globalThis.TEN = 10;\n',
    'packages/tax/src/index.ts':
      'export function vat(net: number) {\n  return net / 5;\n}\n\nexport function duty(net: number) {\n  return net / 10;\n}\n',
    'packages/tax/src/vat.test.ts': spec("import { vat } from '.';", 'is a fifth', 'vat(TEN)', 2),
    'packages/tax/src/zero.test.ts': spec("import { vat } from '.';", 'is none', 'vat(0)', 0),
    'packages/till/package.json': { name: 'till', dependencies: { tax: 'workspace:*' }, scripts },
    'packages/till/src/total.ts':
      "import { duty } from 'tax';\nexport const total = (net: number) => net + duty(net);\n",
    'packages/till/src/total.test.ts': spec("import { total } from './total';", 'adds', 'total(10)', 11),
  },
  install: ['bun install'],
  // Only the tests of `till` run this line.
  edit: { file: 'packages/tax/src/index.ts', from: 'net / 10', to: 'net * 0.1' },
  test: {
    file: 'packages/tax/src/new.test.ts',
    text: (body) =>
      `import { it } from 'bun:test';\nimport { levy } from '.';\nit('is new', () => { ${body} });\n`,
    call: 'levy(40)',
    value: 2,
  },
  plant: {
    file: 'packages/tax/src/index.ts',
    text: 'export function levy(net: number) {\n  return net / 20;\n}\n\nexport const ONE = 1;\n',
    line: 'net / 20',
  },

  async more(repository) {
    assert.ok(repository.has('bun.lock') && !repository.has('package-lock.json'));
    const generated = { 'packages/tax/src/generated/client.ts': 'export const call = () => 1;\n' };
    const { exitCode, output } = await repository.write(generated).gate();
    assert.equal(exitCode, 0, output);
    await triesFaults(repository, {
      source: { file: 'packages/tax/src/index.ts', from: 'net / 5', to: 'net / 4' },
      tests: ['packages/tax/src/vat.test.ts', 'packages/tax/src/zero.test.ts'],
    });
  },
};
