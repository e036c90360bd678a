import { classesOf, createWorkspace, entryOf, failuresOf } from '@codedecay/testing';

const NODE = parseInt(process.versions.node);
const ASSERT = "const assert = require('node:assert');\nconst { test, mock } = require('node:test');\n";

function gate(test, change, { base = {}, stryker = false } = {}) {
  return createWorkspace({ 'package.json': { name: 'shop', scripts: { test } }, ...base })
    .withTools()
    .configure({ toolAdapters: { coverage: { failOn: 'uncovered', runners: 'all' }, stryker } })
    .commit()
    .write(change)
    .execute({ base: 'main' });
}

it.each(['jest', 'vitest run --globals'])('counts what a child process runs under %s', async (command) => {
  const report = await gate(command, {
    'cli.cjs':
      'const words = process.argv.slice(2);\nif (words.length > 5) {\n  process.exit(2);\n}\nconsole.log(words.length);\n',
    'cli.test.js': `test('counts', () => {
      const printed = require('node:child_process').execFileSync(process.execPath, ['cli.cjs', 'a']);
      expect(String(printed)).toContain('1');
    });`,
  });
  expect(classesOf(report)).toEqual({ 'cli.cjs': { executed: [1, 2, 5], uncovered: [3] } });
});

it("measures where Vitest's config sets its provider to undefined", async () => {
  const base = { 'vitest.config.mjs': 'export default { test: { coverage: { provider: undefined } } };' };
  const change = {
    'area.js': 'export const area = (side) => side * side;\n',
    'area.test.js': "import { area } from './area';\ntest('squares', () => expect(area(3)).toBe(9));\n",
  };
  const report = await gate('vitest run --globals', change, { base });
  expect(classesOf(report)).toEqual({ 'area.js': { executed: [1] } });
});

it('tries no mutant where the command fails though each test passes, and says so', async () => {
  const change = {
    'area.js': 'export const area = (side) => side * side;\n',
    'area.test.js': `import { area } from './area';
      test('has an area', async () => {
        Promise.reject(new Error('unhandled'));
        await new Promise((resolve) => setTimeout(resolve, 10));
        area(3);
      });`,
  };
  const report = await gate('vitest run --globals', change, { stryker: true });
  expect(entryOf(report, 'stryker')).toMatchObject({
    status: 'failed',
    summary: expect.stringContaining('their command fails with no fault in the code'),
  });
});

it("passes a function whose text Jest's counters would break, and tries its mutants", async () => {
  const report = await gate(
    'jest',
    {
      'area.js':
        "exports.area = (side) => {\n  return elsewhere((n) => n * n, side);\n};\nconst { elsewhere } = require('./remote');\n",
      'area.test.js': "test('squares', () => expect(require('./area').area(3)).toBe(9));\n",
    },
    {
      base: {
        'remote.js': "exports.elsewhere = (run, n) => require('vm').runInNewContext(`(${run})(n)`, { n });",
      },
      stryker: true,
    },
  );
  expect(failuresOf(report)).toEqual([]);
  expect(entryOf(report, 'stryker').summary).toContain('Tests kill 3 of 3 mutants');
});

it("starts the runner with the script's own flags of node, in trials too", async () => {
  const report = await gate(
    'node --env-file=test.env --stack-size=900 node_modules/jest/bin/jest.js',
    {
      'area.js': 'exports.area = (side) => side * side;\n',
      'area.test.js': "test('squares', () => expect(require('./area').area(process.env.SIDE)).toBe(9));\n",
    },
    { base: { 'test.env': 'SIDE=3\n' }, stryker: true },
  );
  expect([failuresOf(report), classesOf(report)]).toEqual([[], { 'area.js': { proven: [1] } }]);
});

it("holds one Jest project's list of files against no other project", async () => {
  const projects = [{ rootDir: 'a', collectCoverageFrom: ['src/**'] }, { rootDir: 'b' }];
  const base = {
    'jest.config.json': { projects },
    'a/src/one.js': 'exports.one = 1;\n',
    'a/one.test.js': "test('one', () => expect(require('./src/one').one).toBe(1));\n",
    'b/old.js': '',
  };
  const change = { 'b/new.js': 'exports.two = () => 2;\n', 'a/tool.js': 'exports.three = () => 3;\n' };
  expect(classesOf(await gate('jest', change, { base }))).toEqual({ 'b/new.js': { uncovered: [1] } });
});

it('makes no mutants of tests that stand in the source', async () => {
  const base = { 'vitest.config.mjs': "export default { test: { includeSource: ['*.js'] } };" };
  const age = `export const isAdult = (age) => age >= 18;
if (import.meta.vitest) {
  const { expect, test } = import.meta.vitest;
  test('is adult from 18', () => expect([17, 18].map(isAdult)).toEqual([false, true]));
}`;
  const report = await gate('vitest run', { 'age.js': age }, { base, stryker: true });
  expect([failuresOf(report), classesOf(report)]).toEqual([[], { 'age.js': { proven: [1] } }]);
});

it('runs all of a suite in a parallel CI job, beside a reporter that the variables name', async () => {
  const test = `${ASSERT}test('is whole', () => assert.equal(process.env.CI_NODE_TOTAL, undefined));`;
  process.env.CI_NODE_TOTAL = '3';
  const report = await gate('NODE_OPTIONS=--test-reporter=spec node --test', { 'a.test.js': test }).finally(
    () => delete process.env.CI_NODE_TOTAL,
  );
  expect(entryOf(report, 'coverage').tests).toMatchObject([{ name: 'is whole', status: 'passed' }]);
});

it('reads the results of a node --test that is forced to exit, and warns', async () => {
  const test = `${ASSERT}setInterval(() => {}, 1000);\nfor (let n = 0; n < 300; n++) test('is ' + n, () => {});`;
  const report = await gate('node --test --test-force-exit', { 'a.test.js': test });
  expect(failuresOf(report)).toEqual([]);
  expect(report.findings).toMatchObject([{ message: expect.stringContaining('--test-force-exit') }]);
});

it.each([
  ['in a folder with brackets', '[id]/a.test.js', {}],
  [
    'that another file runs',
    '[id]/a.spec.js',
    { 'all.test.js': "require(`./[id]/${require('fs').readdirSync('[id]')[0]}`);" },
  ],
])('replays a test %s', async (_, file, more) => {
  const base = {
    'adult.js': 'exports.isAdult = (age) => {\n  return age >= 18;\n};\n',
    [file]: `${ASSERT}test('adult', () => assert(require('../adult').isAdult(18)));`,
    ...more,
  };
  const report = await gate('node --test', { [file]: `${ASSERT}test('adult', () => {});` }, { base });
  expect(failuresOf(report)).toEqual([expect.stringMatching(/^lost-coverage adult\.js/)]);
});

(NODE >= 22 ? it : it.skip).each(['cjs', 'mjs'])(
  'gives no coverage to a mocked .%s module (skipped before Node 22)',
  async (ending) => {
    const start = ending === 'cjs' ? 'exports.rate = function' : 'export function rate';
    const report = await gate('node --experimental-test-module-mocks --test', {
      [`rates.${ending}`]: `${start} () {\n  return 1.1;\n}\n`,
      'rates.test.js': `${ASSERT}test('rate', async () => {
        mock.module('./rates.${ending}', { namedExports: { rate: () => 2 } });
        assert.equal((await import('./rates.${ending}')).rate(), 2);
      });`,
    });
    expect(classesOf(report)).toEqual({ [`rates.${ending}`]: { uncovered: [1, 2] } });
  },
);
