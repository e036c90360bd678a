import assert from 'node:assert/strict';

const ROOT = 'packages/tax';
const SOURCE = `${ROOT}/tax/rates.py`;
const TEST = `${ROOT}/tests/test_rates.py`;

const TAX = `def tax(amount, kind):
    if kind == "food":
        return amount * 7 // 100
    return amount * 19 // 100
`;
const TEST_TOYS = `from tax.rates import tax


def test_toys():
    assert tax(100, "toys") == 19
`;

export default {
  name: 'pytest',
  pypi: { pytest: ['pytest', 'pytest-cov'], ruff: 'ruff' },
  base: {
    [`${ROOT}/project.json`]: { name: 'tax' },
    [`${ROOT}/.gitignore`]: '__pycache__\n.coverage\ncoverage.xml\nruff.sarif\n',
    [`${ROOT}/pytest.ini`]: '[pytest]\npythonpath = .\n',
    [`${ROOT}/tax/__init__.py`]: '',
    [SOURCE]: 'def tax(amount, kind):\n    return amount * 19 // 100\n',
    [TEST]: TEST_TOYS,
  },
  weak: { [SOURCE]: `import os\n${TAX}` },
  strong: { [SOURCE]: TAX, [TEST]: `${TEST_TOYS}\n\ndef test_food():\n    assert tax(100, "food") == 7\n` },
  config: {
    projects: {
      tax: {
        toolAdapters: {
          coverage: {
            command: 'pytest --cov --cov-report=xml:coverage.xml',
            reportPaths: ['coverage.xml'],
            failOn: 'uncovered',
          },
        },
        customAdapters: {
          ruff: {
            command: 'ruff check --no-cache --select F --output-format sarif --output-file ruff.sarif',
            reportPath: 'ruff.sarif',
          },
        },
      },
    },
  },
  kinds: ['coverage', 'ruff'],

  assertWeak(report) {
    const { executed, uncovered } = report.change.files.find(({ file }) => file === SOURCE);
    assert.deepEqual({ executed, uncovered }, { executed: [3], uncovered: [4] });
    const failing = report.findings.filter(({ file, failing }) => failing && file === SOURCE);
    assert.deepEqual(failing.map(({ rule, line }) => `${rule}:${line}`).sort(), ['F401:1', 'uncovered:4']);
  },
};
