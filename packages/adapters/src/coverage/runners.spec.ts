import { readdirSync } from 'node:fs';
import { classesOf, createWorkspace, entryOf, failuresOf } from '@codedecay/testing';

const PRICE = `export function price(amount) {
  return amount * 2;
}
`;
const CHANGED = `// Prices are in cents.
export function price(amount, member) {
  if (amount < 0) {
    throw new Error('negative');
  }
  return member
    ? amount
    : amount * 2;
}

export function label(amount) {
  return [
    'EUR',
    amount,
  ].join(' ');
}
export const half = (amount) => amount / 2;
`;
const SWC = { transform: { '\\.js$': ['@swc/jest', { sourceMaps: true, jsc: { target: 'es2017' } }] } };

const runners = {
  jest: { files: { 'jest.config.json': SWC }, imports: '' },
  vitest: { files: { 'vitest.config.mjs': 'export default {};' }, imports: "import { test } from 'vitest';" },
  'node --test': {
    files: { 'package.json': { name: 'shop', type: 'module', scripts: { test: 'node --test' } } },
    imports: "import { test } from 'node:test';",
  },
};

function shop(runner, files = {}) {
  const { imports } = runners[runner];
  return createWorkspace({
    'package.json': { name: 'shop' },
    'src/price.js': PRICE,
    'src/old-gap.js': 'export function gap() {\n  return 1;\n}\n',
    'src/price.test.js': `import assert from 'node:assert';${imports}\nimport { price } from './price.js';\ntest('doubles', () => assert.equal(price(2), 4));\n`,
    ...runners[runner].files,
    ...files,
  })
    .withTools()
    .configure({ toolAdapters: { coverage: { failOn: 'uncovered' } } })
    .commit();
}

describe.each(Object.keys(runners))('coverage with %s', (runner) => {
  it('classes the changed lines, and leaves old gaps alone', async () => {
    const workspace = shop(runner).write({
      'src/price.js': CHANGED,
      'src/new.js':
        "import { price } from './price.js';\n\nexport function fresh() {\n  return price(1);\n}\n",
      'src/barrel.js': "export * from './price.js';\n",
    });
    const report = await workspace.execute({ base: 'main' });

    expect(classesOf(report)).toEqual({
      'src/new.js': { uncovered: [3, 4] },
      // c8 counts a line as run when any part of it did.
      'src/price.js':
        runner === 'node --test'
          ? { executed: [2, 3, 6, 7, 8], uncovered: [4, 11, 12, 13, 14, 15, 17] }
          : { executed: [2, 3, 6, 8], uncovered: [4, 7, 11, 12, 13, 14, 15, 17] },
    });
    expect(entryOf(report, 'coverage')).toMatchObject({
      status: 'failed',
      tests: [{ name: 'doubles', status: 'passed', file: 'src/price.test.js', line: 3 }],
    });
    expect(workspace.git('status', '--short').split('\n')).toHaveLength(3);
  });

  it('names a failing test and a file that does not load', async () => {
    const workspace = shop(runner)
      .edit('src/price.js', '* 2', '* 3')
      .write({ 'src/broken.test.js': "throw new Error('boom');\n" });
    const report = await workspace.execute({ base: 'main' });

    expect(failuresOf(report)).toEqual(['broken-test src/broken.test.js', 'failed-test src/price.test.js:3']);
    expect(report.findings[0].detail).toContain('boom');
    expect(JSON.stringify([report.findings, report.toolAdapters])).not.toContain(workspace.root);
  });

  it('counts source as uncovered where there are no tests', async () => {
    const workspace = shop(runner).write({ 'src/price.test.js': null }).commit();
    expect(
      entryOf(await workspace.write({ 'README.md': '' }).execute({ base: 'main' }), 'coverage'),
    ).toMatchObject({
      status: 'skipped',
      failure: { message: 'It has no test files.' },
    });
    expect(failuresOf(await workspace.edit('src/price.js', '* 2', '* 3').execute({ base: 'main' }))).toEqual([
      'uncovered src/price.js:2',
    ]);
  });

  it('measures all source, with a warning, where the settings include none', async () => {
    const settings = {
      jest: { 'jest.config.json': { ...SWC, collectCoverageFrom: ['lib/**'] } },
      vitest: { 'vitest.config.mjs': "export default { test: { coverage: { include: ['lib/**'] } } };" },
      'node --test': { '.c8rc.json': { include: ['lib/**'] } },
    };
    const report = await shop(runner, settings[runner])
      .edit('src/price.js', '* 2', '+ amount')
      .write({ 'src/new.js': 'fresh();\n' })
      .execute({ base: 'main' });
    expect(failuresOf(report)).toEqual(['uncovered src/new.js:1']);
    expect(report.findings).toContainEqual(
      expect.objectContaining({ rule: 'warning', message: expect.stringContaining('include none of') }),
    );
  });

  it("honours the user's own exclusions, and lifts their thresholds", async () => {
    const settings = {
      jest: {
        'jest.config.json': {
          ...SWC,
          collectCoverageFrom: ['src/**', '!src/generated/**'],
          coverageThreshold: { global: { lines: 100 } },
        },
      },
      vitest: {
        'vitest.config.mjs':
          "export default { test: { coverage: { include: ['src/**'], exclude: ['src/generated/**'], thresholds: { 100: true } } } };",
      },
      'node --test': { '.c8rc.json': { exclude: ['src/generated/**'], 'check-coverage': true, lines: 100 } },
    };
    const workspace = shop(runner, settings[runner]).write({
      'src/generated/client.js': 'export const call = () => 1;\n',
      'src/ignored.js': '/* c8 ignore start */\nexport const a = () => 1;\n/* c8 ignore stop */\n',
    });
    const report = await workspace.execute({ base: 'main' });

    expect(classesOf(report)).toEqual({});
    expect(report.summary.status).toBe('passed');
  });
});

it.each(['babel', 'v8'])("reuses Jest's compiled files with the %s provider", async (coverageProvider) => {
  const workspace = shop('jest', {
    '.gitignore': 'node_modules\n.codedecay/local\n.jest\n',
    'jest.config.json': { ...SWC, coverageProvider, cacheDirectory: '.jest' },
  }).edit('src/price.js', 'amount * 2', '2 * amount');
  const compiledFiles = async () => {
    expect(classesOf(await workspace.execute({ base: 'main' }))).toEqual({
      'src/price.js': { executed: [2] },
    });
    return readdirSync(workspace.path('.jest'), { recursive: true }).filter((path) => /price_/.test(path));
  };

  const first = await compiledFiles();
  expect(first).not.toEqual([]);
  expect(await compiledFiles()).toEqual(first);
});

describe('a test runner that breaks', () => {
  const withJest = (script, timeoutMs = 60_000) =>
    createWorkspace({
      'package.json': { name: 'shop', jest: {} },
      ...(script && {
        'node_modules/jest/package.json': { version: '30.0.0' },
        'node_modules/.bin/jest': `#!/bin/sh\n${script}\n`,
      }),
    }).configure({ toolAdapters: { coverage: { timeoutMs } } });
  const writesResults = (json) =>
    `for arg; do case $arg in --outputFile=*) echo '${json}' > "\${arg#*=}";; esac; done`;
  const ONE_TEST = JSON.stringify({
    testResults: [
      { name: 'a.test.js', status: 'passed', assertionResults: [{ title: 'a', status: 'passed' }] },
    ],
  });

  it.each([
    ['is missing', () => withJest(''), 'error', 'Run: npm install -D jest'],
    ['crashes', () => withJest('kill -SEGV $$'), 'error', /SIGSEGV|crashed/],
    ['times out', () => withJest('sleep 60', 200), 'timed_out', 'did not finish'],
    ['exits 0 with no report', () => withJest('true'), 'error', 'before it reported'],
    [
      'leaves a report that is cut off',
      () => withJest(writesResults(ONE_TEST.slice(0, -9))),
      'error',
      'cut off',
    ],
    ['leaves no coverage', () => withJest(writesResults(ONE_TEST)), 'error', 'left no report'],
  ])('is no pass when it %s', async (_, workspace, status, message) => {
    expect(entryOf(await workspace().execute(), 'coverage')).toMatchObject({
      status,
      summary: expect.stringMatching(message),
    });
  });
});
