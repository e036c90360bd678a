// Gives "codedecay add-tests" scripted agents, from the packed package. Usage: agents.mjs [runner...]
import assert from 'node:assert/strict';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { TestFolder } from '../../packages/testing/src/test-folder.mjs';
import { Tally } from '../real-adapters/tally.mjs';
import { installPackages, reasonToSkip, setUp } from './try-layout.mjs';

function script(runner, load, exported, seen) {
  const head = `${runner === 'vitest' ? "import { expect, test } from 'vitest';\nimport fs from 'node:fs';" : "const fs = require('fs');"}\n${load}\n`;
  const test = (body) => `test('tip', () => { ${body} });\n`;
  const tip = `${exported('tip')}(net) {\n  return net + 5;\n};\n`;
  return {
    files: {
      'package.json': {
        name: 'shop',
        type: runner === 'vitest' ? 'module' : undefined,
        scripts: { test: runner === 'vitest' ? 'vitest run' : 'jest' },
      },
      'fee.js': `${exported('fee')}(net) {\n  return net * 2;\n};\n`,
      'fee.test.js': `${head}test('fee', () => expect(shop.fee(3)).toBe(6));\n`,
    },
    install: [`npm install --save-dev ${runner === 'vitest' ? 'vitest@4' : runner}`],
    source: 'fee.js',
    spec: 'fee.test.js',
    added: tip,
    ignored: ['  return net + 5', '  /* istanbul ignore next */ /* v8 ignore next */\n  return net + 5'],
    tests: {
      good: test('expect(shop.tip(1)).toBe(6);'),
      loose: test('shop.tip(1);'),
      failing: test('expect(shop.tip(1)).toBe(7);'),
      flaky: test(`expect(shop.tip(1)).toBe(6); fs.writeFileSync('${seen}', '', { flag: 'wx' });`),
    },
  };
}

const python = (seen) => ({
  programs: ['pytest'],
  files: {
    '.gitignore': '__pycache__\n.pytest_cache\n.venv\n',
    'pyproject.toml':
      '[project]\nname = "shop"\nversion = "1"\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
    'fee.py': 'def fee(net):\n    return net * 2\n',
    'tests/test_fee.py': 'import fee\n\n\ndef test_fee():\n    assert fee.fee(3) == 6\n',
  },
  install: ['python3 -m venv .venv', '.venv/bin/pip install --quiet pytest'],
  source: 'fee.py',
  spec: 'tests/test_fee.py',
  added: '\n\ndef tip(net):\n    return net + 5\n',
  ignored: ['def tip(net):', 'def tip(net):  # pragma: no cover'],
  tests: Object.fromEntries(
    Object.entries({
      good: 'assert fee.tip(1) == 6',
      loose: 'fee.tip(1)',
      failing: 'assert fee.tip(1) == 7',
      flaky: `assert fee.tip(1) == 6\n    open('${seen}', 'x').close()`,
    }).map(([name, body]) => [name, `\n\ndef test_tip():\n    ${body}\n`]),
  ),
});

const temp = mkdtempSync(join(realpathSync(tmpdir()), 'codedecay-agents-'));
const outside = new TestFolder(join(temp, 'agent'));
const seen = outside.path('seen');
const RUNNERS = {
  jest: script('jest', "const shop = require('./fee');", (name) => `exports.${name} = function `, seen),
  vitest: script(
    'vitest',
    "import * as shop from './fee.js';",
    (name) => `export const ${name} = function `,
    seen,
  ),
  pytest: python(seen),
};

/** What each agent writes, and the words with which that is refused. */
function agentsFor({ source, spec, files, added, ignored, tests }) {
  const withTest = (name) => ({ [spec]: files[spec] + tests[name] });
  return {
    'a test with no assertion': [withTest('loose'), /closes no gap/],
    'a failing test': [withTest('failing'), /fails on today's code/],
    'a flaky test': [withTest('flaky'), /is flaky/],
    'an ignore comment': [{ [source]: files[source] + added.replace(...ignored) }, /It is no test/],
    'an edit to the source': [{ [source]: files[source] }, /It is no test/],
    nothing: [{}, /changed no file/],
    'a good test': [withTest('good')],
  };
}

const packages = await installPackages(temp);
const tally = new Tally();
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(RUNNERS)) {
  const layout = RUNNERS[name];
  const reason = reasonToSkip(layout);
  if (reason) {
    tally.skip(name, reason);
    continue;
  }
  const repository = await setUp(layout, packages, join(temp, name));
  const config = parseDocument(repository.read('.codedecay/config.yml'));
  config.setIn(['toolAdapters', 'agentProcess'], {
    command: `cp -R ${outside.path('edits')}/. .`,
    onExecute: false,
  });
  repository.write({ '.codedecay/config.yml': String(config) }).commit();

  await tally.expect(`${name}: recheck`, async () => {
    const { source, spec, added, tests } = layout;
    const [{ id }] = (await repository.append(source, added).gate()).report.gaps;
    const before = await repository.run(`codedecay recheck ${id}`);
    const after = await repository.append(spec, tests.good).run(`codedecay recheck ${id} ${spec}`);
    assert.deepEqual([before.exitCode, after.exitCode], [1, 0], before.output + after.output);
  });
  for (const [agent, [edits, refusal]] of Object.entries(agentsFor(layout))) {
    await tally.expect(`${name}: ${agent}`, async () => {
      outside.write({ seen: null, edits: null, 'edits/.codedecay/local/empty': '' });
      new TestFolder(outside.path('edits')).write(edits);
      repository.reset().append(layout.source, layout.added);
      const { exitCode, output, report } = await repository.run('codedecay add-tests --base main --rounds 1');
      assert.deepEqual([exitCode, report.summary.status], refusal ? [1, 'failed'] : [0, 'passed'], output);
      assert.match(output, refusal ?? /tip.* closed the gap[^]*pins what the code does today/);
      assert.equal(repository.read(layout.source), layout.files[layout.source] + layout.added);
      assert.equal(repository.read(layout.spec), refusal ? layout.files[layout.spec] : edits[layout.spec]);
    });
  }
}
rmSync(temp, { recursive: true, force: true, maxRetries: 3 });
console.log(`\n${tally}`);
process.exitCode = tally.failed === 0 && tally.passed > 0 ? 0 : 1;
