import { Folder } from '@codedecay/core';
import { createWorkspace } from '@codedecay/testing';
import { keyOfSuites } from '../run/needs';
import { findSuites } from './find';

function suitesOf(scripts, { targets = {}, files = {}, choice } = {}) {
  const { root } = createWorkspace({ 'p/package.json': { name: 'p', scripts }, ...files });
  return findSuites(new Folder(root).at('p'), targets, choice);
}
const commandsOf = (suites) => suites.map(({ runner, args }) => [runner, ...args].join(' '));

describe("a test script's flags", () => {
  it.each([
    ['jest -w 2', 'jest -w 2'],
    ['jest --coverageReporters text lcov --ci', 'jest --ci'],
    ['jest --reporters default summary', 'jest'],
    ['jest --watchAll false', 'jest'],
    ['jest --onlyChanged -u src', 'jest src'],
    ['jest --changedSince main', 'jest'],
    ['jest --testPathIgnorePatterns /e2e/ /old/', 'jest --testPathIgnorePatterns /e2e/ /old/'],
    ['vitest --coverage run', 'vitest'],
    ['vitest run --changed', 'vitest'],
    ['vitest run --changed origin/main unit', 'vitest unit'],
    ['vitest --config x.js run', 'vitest --config x.js'],
    ['vitest run --coverage.provider istanbul', 'vitest --coverage.provider istanbul'],
    ["vitest --coverage.exclude='src/gen/**'", "vitest --coverage.exclude='src/gen/**'"],
  ])('%s runs as %s', (test, expected) => {
    expect(commandsOf(suitesOf({ test }))).toEqual([expected]);
  });
});

describe('what stands around the runner', () => {
  it.each([
    ['cross-env TZ=UTC jest', { env: { TZ: 'UTC' } }],
    ['export TZ=UTC && npx jest', { env: { TZ: 'UTC' } }],
    ['dotenv -e .env.test -- jest', { launcher: ['dotenv', '-e', '.env.test', '--'] }],
    [
      'node --experimental-vm-modules node_modules/jest/bin/jest.js',
      { start: 'node --experimental-vm-modules node_modules/jest/bin/jest.js' },
    ],
    [
      "dotenv -- node --env-file 'a b' node_modules/.bin/jest",
      { launcher: ['dotenv', '--'], start: "node --env-file 'a b' node_modules/.bin/jest" },
    ],
    ['eslint . && tsc --noEmit && tsc -p test && jest', { before: ['tsc -p test'] }],
    ['cd server && jest', { cwd: 'p/server' }],
    ['jest -c "$CONFIG"', { problem: expect.stringContaining('known only when it runs') }],
  ])('%s', (test, expected) => {
    expect(suitesOf({ test })).toMatchObject([{ runner: 'jest', args: [], ...expected }]);
  });

  it('knows a runner by its package, where its script has another name', () => {
    const start = 'node --expose-gc ./node_modules/vitest/dist/cli-wrapper.js';
    expect(suitesOf({ test: `${start} --run` })).toMatchObject([{ runner: 'vitest', args: [], start }]);
  });

  it('has a file of variables outside the project in its key', () => {
    const suites = suitesOf({ test: 'node --env-file=../test.env ../node_modules/.bin/jest' });
    expect(keyOfSuites(suites, new Folder(createWorkspace({}).root).at('p')).inputs).toEqual(['test.env']);
  });

  it('follows the scripts that a script starts, and ends a circle', () => {
    const scripts = {
      pretest: 'npm run build',
      build: 'tsc',
      test: 'run-s lint test:*',
      lint: 'eslint .',
      'test:a': 'jest a',
      'test:b': 'pnpm test && vitest b',
      'test:e2e': 'jest e2e',
    };
    const suites = suitesOf(scripts);
    expect(commandsOf(suites)).toEqual(['jest a', 'vitest b']);
    expect(suites[0].before).toEqual(['npm run build']);
  });
});

describe('which targets are suites', () => {
  it('takes usual names where `test` runs no tests, and each way to run them once', () => {
    const scripts = {
      'test:lib': 'vitest',
      'test:lib:dev': 'vitest --watch',
      'test:ci': 'vitest --coverage',
    };
    expect(commandsOf(suitesOf({ ...scripts, 'test:types': 'tsc', bench: 'vitest bench' }))).toEqual([
      'vitest',
    ]);
  });

  it("gives each gathered target its own prerequisites, and reads executors' options", () => {
    const targets = {
      test: { executor: 'nx:noop', dependsOn: ['unit-test', 'integration-test'] },
      'unit-test': { executor: '@nx/jest:jest', options: { jestConfig: 'p/unit.js', codeCoverage: true } },
      'integration-test': {
        executor: 'nx:run-commands',
        options: { command: 'vitest run int', cwd: 'p' },
        dependsOn: ['^build'],
      },
    };
    expect(suitesOf({}, { targets })).toMatchObject([
      { runner: 'jest', cwd: '.', configFile: 'p/unit.js', args: [], dependsOn: [] },
      { runner: 'vitest', cwd: 'p', args: ['int'], dependsOn: ['^build'] },
    ]);
  });

  it('falls back on a config file, and says so when a chosen target starts no runner', () => {
    expect(suitesOf({}, { files: { 'p/vitest.config.ts': '' } })).toMatchObject([{ runner: 'vitest' }]);
    expect(suitesOf({ check: './check.sh' }, { choice: { targets: ['check'] } })).toMatchObject([
      { problem: 'it starts no test runner that CodeDecay knows' },
    ]);
  });
});
