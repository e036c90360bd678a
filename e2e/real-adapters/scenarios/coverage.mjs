import assert from 'node:assert/strict';

const SOURCE = 'packages/pricing/src/price.js';
const TESTS = 'packages/pricing/src/price.test.js';

const source = (guard = '') => `exports.price = function price(amount) {
${guard}  return amount * 2;
};
`;
const GUARD = `  if (amount < 0) {
    throw new RangeError('negative amount');
  }
`;
const DOUBLES = `const { price } = require('./price');

test('doubles the amount', () => expect(price(2)).toBe(4));
`;

export default {
  name: 'coverage',
  npm: ['jest'],
  base: {
    'packages/pricing/package.json': { name: 'pricing', private: true, scripts: { test: 'jest' } },
    [SOURCE]: source(),
    [TESTS]: DOUBLES,
  },
  // No test takes the new branch.
  weak: { [SOURCE]: source(GUARD) },
  strong: {
    [TESTS]: `${DOUBLES}test('refuses a negative amount', () => expect(() => price(-1)).toThrow(RangeError));\n`,
  },
  config: { projects: { pricing: { toolAdapters: { coverage: { failOn: 'uncovered' } } } } },
  kinds: ['coverage'],

  assertWeak(report) {
    const { executed, uncovered } = report.change.files.find(({ file }) => file === SOURCE);
    assert.deepEqual({ executed, uncovered }, { executed: [2], uncovered: [3] });
    const failing = report.findings.filter((finding) => finding.file === SOURCE && finding.failing);
    assert.deepEqual(
      failing.map(({ line }) => line),
      [3],
    );
  },
};
