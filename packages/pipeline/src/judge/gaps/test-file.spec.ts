import { Folder } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import { coverageOf, statements, tryChange } from '../../../test/try-change';
import { testPatternsOf } from '../../workspace/test-patterns';

function adviceFor(file, testFiles, { others = [], testPatterns = [], files = {}, mutants = [] } = {}) {
  const coverage = coverageOf(Object.fromEntries([file, ...others].map((one) => [one, '0'])));
  const tests = testFiles.map((test) => ({ name: test, file: test, status: 'passed' }));
  const [gap] = tryChange({
    files: { [file]: statements(1), ...files },
    checks: { 'a:coverage': { coverage, tests, mutants, check: { testPatterns } } },
  }).gaps;
  return `${gap.isNewTestFile ? 'Create' : 'Extend'} ${gap.testFile}`;
}

it.each([
  ['a/src/x.js', ['a/src/y.edge-cases.test.js'], 'Create a/src/x.test.js'],
  ['a/src/x.js', ['a/src/y.unit.spec.js', 'a/src/z.unit.spec.js'], 'Create a/src/x.unit.spec.js'],
  ['a/lib/sea/x.js', ['a/test/x.test.js', 'a/test/sea/x.test.js'], 'Extend a/test/sea/x.test.js'],
  ['a/lib/x.js', ['a/test/air/x.test.js', 'a/test/x.test.js'], 'Extend a/test/x.test.js'],
  ['a/lib/sea/x.js', ['a/test/air/y.js', 'a/test/sea/y.js'], 'Create a/test/sea/x.js'],
])('advises for %s among %j', (file, tests, advice) => {
  expect(adviceFor(file, tests)).toBe(advice);
});

it("does not advise the test of another module's namesake", () => {
  expect(adviceFor('a/lib/sea/x.js', ['a/test/x.test.js'], { others: ['a/lib/x.js'] })).toBe(
    'Create a/test/sea/x.test.js',
  );
});

it.each(['a/src/x.test.js', 'a/src/x.spec.js', 'a/test/x.test.js'])('finds %s where no test ran', (test) => {
  expect(adviceFor('a/src/x.js', [], { files: { [test]: { text: '', changed: [] } } })).toBe(
    `Extend ${test}`,
  );
});

it.each([
  [['a/test/y.js'], 'Create a/test/x.js'],
  [[], 'Extend b/test/z.js'],
])("advises another project's test only where its own has none: %j", (tests, advice) => {
  const mutants = [{ file: 'a/src/x.js', line: 9, status: 'killed', testFiles: ['b/test/z.js'] }];
  expect(adviceFor('a/src/x.js', tests, { mutants })).toBe(advice);
});

const vitest = (test) => ({
  runner: 'vitest',
  'vitest.config.ts': `export default define({ test: ${test} });`,
});
const jest = (config) => ({ runner: 'jest', 'package.json': { jest: config } });

it.each([
  [vitest("{ include: ['src/**/*.spec.js'] }"), 'src/x.spec.js'],
  [vitest("{ include: ['checks/**/*.{unit,int}.{ts,js}'] }"), 'checks/x.unit.js'],
  [vitest("{ include: ['**/*.test.ts'] }"), 'src/x.test.ts'],
  [vitest("{ dir: 'tests', include: ['*.spec.js'] }"), 'tests/x.spec.js'],
  [vitest("{ coverage: { include: ['lib/*.js'] } }"), 'src/x.test.js'],
  [jest({ testMatch: ['<rootDir>/src/**/?(*.)+(spec|it).[jt]s?(x)'] }), 'src/x.spec.js'],
  [jest({ testMatch: ['**/__tests__/**/*.js'] }), '__tests__/x.test.js'],
  [jest({ rootDir: 'src', testRegex: '.*\\.spec\\.jsx?$' }), 'src/x.spec.js'],
  [jest({ roots: ['<rootDir>/checks'] }), 'checks/x.test.js'],
  [{ runner: 'mocha' }, 'test/x.test.js'],
  [{ runner: 'mocha', '.mocharc.yml': 'spec: specs/**/*-spec.js' }, 'specs/x-spec.js'],
  [{ runner: 'node-test', options: { files: ["'src/**/*_test.js'"] } }, 'src/x_test.js'],
  [
    { runner: 'pytest', 'pytest.ini': '[pytest]\ntestpaths = qa\npython_files = check_*.py\n' },
    'qa/check_x.py',
  ],
])('names a file that runs under %j', ({ runner, options, ...files }, name) => {
  const [config] = Object.keys(files);
  const { root } = createWorkspace(config ? { [`a/${config}`]: files[config] } : {});
  const suite = { runner, cwd: 'a', configFile: config && `a/${config}`, args: [], options };
  const testPatterns = [testPatternsOf(suite, new Folder(root))];
  expect(adviceFor(`a/src/x.${runner === 'pytest' ? 'py' : 'js'}`, [], { testPatterns })).toBe(
    `Create a/${name}`,
  );
});
