// One package under one major version of Jest or Vitest, whose warm runner relies on parts that are half private.
import assert from 'node:assert/strict';

const fee = (rule) => `export function fee(n) {\n${rule}  return n + 1;\n}\n`;
const test = (body) => `import { fee } from './fee.js';\nit('charges', () => {\n  ${body}\n});\n`;

/** @returns {import('./try-layout.mjs').Layout} */
export function withRunner({ command, devDependencies, files, placesTests = true }) {
  return {
    files: {
      'package.json': { name: 'fees', type: 'module', scripts: { test: command }, devDependencies },
      'src/fee.js': fee(''),
      'src/fee.test.js': test('expect(fee(2)).toBe(3);'),
      ...files,
    },
    install: ['npm install'],
    edit: { file: 'src/fee.js', from: 'n + 1', to: '1 + n' },
    plant: { file: 'src/fee.js', text: 'export function levy(n) {\n  return n / 20;\n}\n', line: 'n / 20' },

    // A step that fails hands its faults on, and the verdict stays right. Only the summary shows it.
    async more(repository) {
      const { report, output } = await repository
        .write({
          'src/fee.js': fee('  if (n > 10) return n * 2;\n'),
          'src/fee.test.js': test('expect(fee(2)).toBe(3);\n  expect(fee(20)).toBe(40);'),
        })
        .gate();
      const { summary } = report.toolAdapters.find(({ kind }) => kind === 'stryker');
      assert.match(summary, /^Results: 4 by reload, 1 by confirm\. Tests kill 4 of 5/, output);

      const idle = await repository.append('src/fee.test.js', "it('runs', () => {\n  fee(2);\n});\n").gate();
      const isNamed = idle.report.findings.some(({ rule }) => rule === 'idle-test');
      assert.equal(isNamed, placesTests, idle.output);

      const none = await repository.write({ 'src/fee.test.js': null }).gate();
      const coverage = none.report.toolAdapters.find(({ kind }) => kind === 'coverage');
      assert.match(coverage.summary, /no test files/i, none.output);
    },
  };
}

export const withVitest = (major, more = {}) =>
  withRunner({
    command: 'vitest run',
    devDependencies: { vitest: major, '@vitest/coverage-v8': major, ...more },
    // Without the lines of its tests, nothing tells which of them a change adds.
    placesTests: Number(major) >= 3,
    files: { 'vitest.config.js': 'export default { test: { globals: true } };\n' },
  });
