// TypeScript, Python and Go in one Nx workspace: one verdict, and each way of closing a gap.
import assert from 'node:assert/strict';

const project = (name, command) => ({
  name,
  targets: { test: { command, options: { cwd: name } } },
});
const pythonTest = (check) => `from tax import half\n\n\ndef test_half():\n    ${check}\n`;
const goTest = (check) =>
  `package stock\n\nimport "testing"\n\nfunc TestHalf(t *testing.T) {\n\t${check}\n}\n`;

const HALVES = {
  'web/src/price.ts': 'export function half(n: number) {\n  return n / 2;\n}\n',
  'tax/tax.py': '\n\ndef half(n):\n    return n / 2\n',
  'stock/stock.go': '\nfunc Half(n int) int {\n\treturn n / 2\n}\n',
};
const LOOSE = {
  'web/src/half.test.ts':
    "import { it } from 'vitest';\nimport { half } from './price';\nit('halves', () => void half(4));\n",
  'tax/test_half.py': pythonTest('half(4)'),
  'stock/half_test.go': goTest('Half(4)'),
};
const STRICT = {
  'tax/test_half.py': pythonTest('assert half(4) == 2'),
  'stock/half_test.go': goTest('if Half(4) != 2 {\n\t\tt.Fail()\n\t}'),
};
/** In place of an agent, it writes the tests that it is given. */
const WRITER = `for (const [file, text] of ${JSON.stringify(Object.entries(STRICT))})
  require('node:fs').writeFileSync(file.replace('half', 'more'), text.replace(/(test_half|TestHalf)/, '$1More'));
`;

export default {
  programs: ['python3', 'go'],
  files: {
    'package.json': { name: 'shop', private: true, devDependencies: { nx: '24.1.1', vitest: '4' } },
    'nx.json': {},
    'writer.cjs': WRITER,
    'web/project.json': project('web', 'vitest run'),
    'web/vitest.config.mjs': 'export default {};\n',
    'web/src/price.ts': 'export const gross = (net: number) => net * 2;\n',
    'web/src/price.test.ts':
      "import { expect, it } from 'vitest';\nimport { gross } from './price';\nit('doubles', () => expect(gross(3)).toBe(6));\n",
    'tax/project.json': project('tax', 'pytest'),
    'tax/pytest.ini': '[pytest]\n',
    'tax/tax.py': 'def vat(net):\n    return net / 5\n',
    'tax/test_vat.py': 'from tax import vat\n\n\ndef test_vat():\n    assert vat(10) == 2\n',
    'stock/project.json': project('stock', 'go test ./...'),
    'stock/go.mod': 'module example.com/stock\n\ngo 1.21\n',
    'stock/stock.go': 'package stock\n\nfunc Left(count int) int {\n\treturn count - 1\n}\n',
    'stock/left_test.go':
      'package stock\n\nimport "testing"\n\nfunc TestLeft(t *testing.T) {\n\tif Left(3) != 2 {\n\t\tt.Fail()\n\t}\n}\n',
  },
  install: ['npm install'],
  edit: { file: 'stock/stock.go', from: 'count - 1', to: '-1 + count' },
  plant: { file: 'tax/tax.py', text: HALVES['tax/tax.py'], line: 'n / 2' },

  async more(repository) {
    const placeOf = (file) => `${file}:${repository.lineOf(file, 'n / 2')}`;
    const classed = ({ report }, name) =>
      (report.change ?? report.audit).files.flatMap((one) => one[name].map((line) => `${one.file}:${line}`));
    repository
      .edit(
        '.codedecay/config.yml',
        'toolAdapters:\n',
        'toolAdapters:\n  agentProcess: { command: node writer.cjs, onExecute: false }\n',
      )
      .commit('Name an agent');
    for (const [file, text] of Object.entries(HALVES)) repository.append(file, text);
    const [web, ...others] = Object.keys(HALVES).map(placeOf);

    const loose = await repository.write(LOOSE).gate();
    assert.equal(loose.exitCode, 1, loose.output);
    for (const place of [web, ...others]) assert.ok(classed(loose, 'weak').includes(place), loose.output);
    assert.deepEqual(
      loose.report.gaps.flatMap(({ testFile }) => testFile ?? []).sort(),
      Object.keys(LOOSE).sort(),
    );

    repository.write(STRICT);
    for (const place of others) await repository.must(`codedecay recheck ${place}`);
    repository.write(LOOSE);
    for (const place of others)
      assert.equal((await repository.run(`codedecay recheck ${place}`)).exitCode, 1);

    for (const place of [web, ...others])
      await repository.must(`codedecay accept ${place} --reason "It is only shown"`);
    const accepted = await repository.gate();
    assert.equal(accepted.exitCode, 0, accepted.output);

    repository.git('clean', '--quiet', '--force', '.codedecay/accepted.yml');
    await repository.run('codedecay add-tests --base main --rounds 1');
    const added = await repository.gate();
    for (const place of others) assert.ok(classed(added, 'proven').includes(place), added.output);
    assert.deepEqual(
      added.report.gaps.flatMap(({ testFile }) => testFile ?? []),
      ['web/src/half.test.ts'],
    );

    const audit = await repository.run('codedecay audit');
    for (const place of others) assert.ok(classed(audit, 'proven').includes(place), audit.output);
  },
};
