import { classesOf, createWorkspace, entryOf, failuresOf } from '@codedecay/testing';

const FEE = 'export const fee = (total) => total + 1;\n';
const free = (limit) => `${FEE}export function isFree(total) {\n  return total >= ${limit};\n}\n`;
const spec = (from, ...expectations) =>
  `import { isFree } from '${from}';\ntest('ships free', () => {\n${expectations.join('\n')}\n});\n`;
const WEAK = ['expect(isFree(500)).toBe(true);', 'expect(isFree(1)).toBe(false);'];
const STRONG = [...WEAK, 'expect(isFree(100)).toBe(true);'];
const VITEST = 'export default { test: { globals: true } };';

/** Each config reaches above its project, which Stryker's own sandbox does not allow. */
const runners = {
  jest: {
    'jest.preset.js': "module.exports = { transform: { '\\\\.js$': '@swc/jest' } };",
    'packages/shop/jest.config.json': { preset: '../../jest.preset.js' },
  },
  vitest: {
    'vitest.shared.mjs': VITEST,
    'packages/shop/vitest.config.mjs': "export { default } from '../../vitest.shared.mjs';",
  },
};

const committed = (files, stryker = true) =>
  createWorkspace(files)
    .write({ '.gitignore': 'node_modules\n.codedecay/local\n' })
    .withTools()
    .configure({ toolAdapters: { stryker } })
    .commit();

const monorepo = (files) =>
  committed({
    'package.json': { name: 'root', workspaces: ['packages/*'] },
    'packages/shop/package.json': { name: 'shop' },
    ...files,
  });

const onePackage = (files, stryker?) =>
  committed(
    {
      'package.json': { name: 'shop' },
      'vitest.config.mjs': VITEST,
      'src/free.js': free(50),
      'src/free.test.js': spec('./free.js', ...STRONG),
      ...files,
    },
    stryker,
  );

describe.each(Object.keys(runners))('Stryker with %s', (runner) => {
  it('calls a line weak until a test pins it, then proven', async () => {
    const [source, tests] = ['packages/shop/src/[id] (new).js', 'packages/shop/src/free.test.js'];
    const workspace = monorepo({
      ...runners[runner],
      [source]: free(50),
      [tests]: spec('./[id] (new).js', ...WEAK),
    }).write({ [source]: free(100) });

    const weak = await workspace.execute({ base: 'main' });
    expect(classesOf(weak)).toEqual({ [source]: { weak: [3] } });
    expect(weak.findings).toMatchObject([
      {
        rule: 'surviving-mutant',
        file: source,
        line: 3,
        diff: { before: '  return total >= 100;', after: '  return total > 100;' },
        tests: ['ships free'],
      },
    ]);
    expect(entryOf(weak, 'stryker')).toMatchObject({
      status: 'failed',
      toolVersion: expect.stringMatching(/^\d+\./),
    });

    const proven = await workspace
      .write({ [tests]: spec('./[id] (new).js', ...STRONG) })
      .execute({ base: 'main' });
    expect(classesOf(proven)).toEqual({ [source]: { proven: [3] } });
    expect(entryOf(proven, 'stryker').status).toBe('passed');
    expect(workspace.git('ls-files', '--others', '--exclude-standard')).toBe('');
    expect(workspace.read(source)).toBe(free(100));
  });
});

describe('Stryker', () => {
  it('mutates what a root alias leads to, and whole expressions that stick out of the change', async () => {
    const alias = "{ '@shop': new URL('packages/shop/src/free.js', import.meta.url).pathname }";
    const workspace = monorepo({
      ...runners.vitest,
      'vitest.shared.mjs': `export default { resolve: { alias: ${alias} }, test: { globals: true } };`,
      'packages/shop/src/free.js': 'export function isFree(total) {\n  return total >\n    100;\n}\n',
      'packages/shop/src/free.test.js': spec('@shop', ...STRONG),
    }).edit('packages/shop/src/free.js', 'total >', 'total >=');

    expect(classesOf(await workspace.execute({ base: 'main' }))).toEqual({
      'packages/shop/src/free.js': { proven: [2] },
    });
  });

  it("keeps the user's settings and exclusions, but not those that upload, edit in place or reuse results", async () => {
    const config = {
      mutate: ['src/**/*.js', '!src/legacy.js'],
      ignorePatterns: ['src/hidden.js'],
      mutator: { excludedMutations: ['EqualityOperator'] },
      // No such reporter exists, so the run would fail if the list were kept.
      reporters: ['uploads-the-report'],
      inPlace: true,
      incremental: true,
      thresholds: { break: 100 },
    };
    const workspace = onePackage(
      { 'stryker.config.cjs': `module.exports = ${JSON.stringify(config)};` },
      { reportPath: 'out/mutation.json' },
    ).write({ 'src/legacy.js': FEE, 'tools/seed.js': FEE });
    expect(entryOf(await workspace.execute({ base: 'main' }), 'stryker')).toMatchObject({
      status: 'skipped',
      summary: 'The settings in stryker.config.cjs leave out src/legacy.js, tools/seed.js.',
    });

    const report = await workspace
      .write({ 'src/free.js': free(100), 'src/hidden.js': FEE })
      .execute({ base: 'main' });
    expect(report.findings).toContainEqual(
      expect.objectContaining({ message: expect.stringMatching(/leave out src\/hidden\.js/) }),
    );
    expect(entryOf(report, 'stryker')).toMatchObject({
      status: 'passed',
      summary: 'Results: 2 by reload. Tests kill 2 of 2 mutants (100%).',
    });
    expect(workspace.json('out/mutation.json').files['src/free.js'].mutants).toMatchObject([
      { status: 'Killed' },
      { status: 'Killed' },
    ]);

    const itself = await workspace
      .write({
        'stryker.config.cjs': `module.exports = ${JSON.stringify({ ...config, testRunner: 'vitest' })};`,
      })
      .configure({
        toolAdapters: { stryker: { reportPath: 'out/mutation.json', args: ['--concurrency=1'] } },
      })
      .execute({ base: 'main' });
    expect(entryOf(itself, 'stryker').summary).toBe(
      "The mutants ran in Stryker's vitest runner. Tests kill 2 of 2 mutants (100%).",
    );
    expect(workspace.json('out/mutation.json').config).toMatchObject({
      reporters: ['json'],
      incremental: false,
      thresholds: { break: null },
    });
    expect(workspace.read('src/free.js')).toBe(free(100));
  });

  it('removes each call whose result is not used, unless a comment forbids it', async () => {
    const source =
      'export function note(list, n) {\n  list.push(n);\n  list.push(n + 1);\n  // Stryker disable next-line CallExpression\n  list.push(n);\n}\n';
    const test = "import { note } from './note.js';\ntest('notes', () => note([], 1));\n";
    const workspace = onePackage({}, { reportPath: 'out/mutation.json' }).write({
      'src/note.js': source,
      'src/note.test.js': test,
    });
    await workspace.execute({ base: 'main' });
    const { mutants } = workspace.json('out/mutation.json').files['src/note.js'];
    expect(
      mutants.map(({ location, mutatorName, replacement }) => [
        location.start.line,
        mutatorName,
        replacement,
      ]),
    ).toEqual([
      [1, 'BlockStatement', '{}'],
      [2, 'CallExpression', ';'],
      [3, 'CallExpression', ';'],
      [3, 'ArithmeticOperator', 'n - 1'],
    ]);
  });

  it('calls a file that no test imports uncovered', async () => {
    const report = await onePackage({}).write({ 'src/fee.js': FEE }).execute({ base: 'main' });
    expect(classesOf(report)).toEqual({ 'src/fee.js': { uncovered: [1] } });
    expect(entryOf(report, 'stryker')).toMatchObject({
      status: 'failed',
      summary: expect.stringMatching(/Tests kill 0 of 2 mutants/),
    });
  });

  it('skips a project with no test files, but not one whose tests do not load', async () => {
    const workspace = onePackage({}).write({ 'src/free.js': free(100), 'src/free.test.js': null });
    expect(entryOf(await workspace.execute({ base: 'main' }), 'stryker')).toMatchObject({
      status: 'skipped',
      summary: 'It has no test files.',
    });

    workspace.write({ 'src/free.test.js': `import './not-built.js';\n${spec('./free.js', ...STRONG)}` });
    const report = await workspace.execute({ base: 'main' });
    expect(entryOf(report, 'stryker').status).toBe('failed');
    expect(failuresOf(report)).toEqual([expect.stringMatching(/^broken-test src\/free\.test\.js/)]);
  });

  it('names the test that fails with no mutant in place', async () => {
    const report = await onePackage({})
      .write({ 'src/free.js': free(101) })
      .execute({ base: 'main' });
    expect(entryOf(report, 'stryker').status).toBe('failed');
    expect(failuresOf(report)).toEqual([expect.stringMatching(/^failed-test src\/free\.test\.js:\d/)]);
  });
});
