// The oldest pytest and coverage.py that are supported. Both are driven through parts that are half private.
import assert from 'node:assert/strict';

const fee = (rule) => `def fee(n):\n${rule}    return n + 1\n`;
const TESTS = 'from fee import fee\n\n\ndef test_small():\n    assert fee(2) == 3\n';

export default {
  programs: ['python3'],
  files: { '.gitignore': '.venv\n', 'pytest.ini': '[pytest]\n', 'fee.py': fee(''), 'test_fee.py': TESTS },
  install: ['python3 -m venv .venv', '.venv/bin/pip install --quiet pytest==7.0.1 coverage==7.0.0'],
  edit: { file: 'fee.py', from: 'n + 1', to: '1 + n' },
  plant: { file: 'fee.py', text: '\n\ndef levy(n):\n    return n / 20\n', line: 'n / 20' },

  async more(repository) {
    const { report, output } = await repository
      .write({
        'fee.py': fee('    if n > 10:\n        return n * 2\n'),
        'test_fee.py': `${TESTS}\n\ndef test_large():\n    assert fee(20) == 40\n`,
      })
      .gate();
    const { summary } = report.toolAdapters.find(({ kind }) => kind === 'mutation');
    assert.match(summary, /^Results: 5 by reload, 1 by confirm\. Tests kill 5 of 6/, output);
  },
};
