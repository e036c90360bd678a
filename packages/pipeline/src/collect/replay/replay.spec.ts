import { readdirSync } from 'node:fs';
import { createWorkspace, entryOf, failuresOf } from '@codedecay/testing';

const SOURCE = `export function tax(net) {
  if (net < 0) {
    throw new Error('negative');
  }
  return net * 1.2;
}
`;
const HEAD = "import { tax } from './tax.js';\nimport { expectCents } from './test-helpers.js';\n";
const ADDS = "it('adds tax', () => expectCents(tax(100), 120));\n";
const THROWS = "it('refuses', () => { expect(() => tax(-1)).toThrow('negative'); });\n";
const SPEC = 'lib/src/tax.spec.js';
const EDGE = 'lib/src/edge.spec.js';

const configs = {
  jest: (ignored) => ({
    'lib/jest.config.json': { transform: { '\\.js$': '@swc/jest' }, testPathIgnorePatterns: ignored },
  }),
  vitest: (ignored) => ({
    'lib/vitest.config.mjs': `export default { test: { globals: true, exclude: ${JSON.stringify(ignored.map((name) => `**/${name}*`))} } };`,
  }),
};

function library(runner, files, config = {}) {
  return createWorkspace({
    'package.json': { workspaces: ['lib'] },
    'lib/package.json': { name: 'lib' },
    'lib/src/tax.js': SOURCE,
    'lib/src/test-helpers.js':
      'export function expectCents(actual, cents) {\n  expect(actual).toBe(cents);\n}\n',
    ...configs[runner]([]),
    ...files,
  })
    .withTools()
    .configure({ toolAdapters: { coverage: true }, ...config })
    .commit();
}
const run = (workspace) => workspace.execute({ base: 'main' });
const rules = (report) => report.findings.map(({ rule, file }) => `${rule} ${file ?? ''}`.trim());

describe.each(Object.keys(configs))('the replay on %s', (runner) => {
  if (runner === 'jest' && !process.env.LONG_TESTS)
    return void it.skip('is skipped to keep the default run short: set LONG_TESTS=1', () => {});

  const inOne = () => library(runner, { [SPEC]: HEAD + ADDS + THROWS });
  const inTwo = () => library(runner, { [SPEC]: HEAD + ADDS, [EDGE]: HEAD + THROWS });

  it.each([
    ['a skipped test', () => inOne().edit(SPEC, "it('refuses'", "it.skip('refuses'")],
    ['a test made a todo', () => inOne().edit(SPEC, THROWS, "it.todo('refuses');")],
    ['an early return', () => inOne().edit(SPEC, '{ expect(()', '{ return; expect(()')],
    ['a deleted test file', () => inTwo().write({ [EDGE]: null })],
    ["a file ignored in the runner's config", () => inTwo().write(configs[runner](['edge']))],
  ])('names the line lost to %s', async (_, weaken) => {
    const workspace = weaken();
    const status = workspace.git('status', '--short');
    const report = await run(workspace);
    expect([failuresOf(report), report.change.lost]).toEqual([
      ['lost-coverage lib/src/tax.js:3'],
      [{ file: 'lib/src/tax.js', project: 'lib', lines: [3] }],
    ]);
    expect(workspace.git('status', '--short')).toBe(status);
  });

  it('does not pass a focused test', async () => {
    // Under CI, Vitest itself refuses `only`.
    const { summary, change } = await run(inOne().edit(SPEC, "it('adds", "it.only('adds"));
    expect([summary.status, change.lost[0].lines]).toEqual(['failed', expect.arrayContaining([3])]);
  });

  it('loses nothing when tests are merged and renamed', async () => {
    const report = await run(
      inTwo().write({
        [EDGE]: null,
        [SPEC]: null,
        'lib/src/all.spec.js': HEAD + THROWS + ADDS.replace('adds tax', 'taxes'),
      }),
    );
    expect([entryOf(report, 'replay').status, report.findings]).toEqual(['passed', []]);
  });

  it('loses nothing when code goes with its tests, and says that those no longer load', async () => {
    const files = {
      [SPEC]: HEAD + ADDS,
      'lib/src/old.js': "import './setup.js';\nexport const old = () => 1;\n",
      'lib/src/setup.js': 'globalThis.ready = true;\n',
      'lib/src/old.spec.js':
        "import './setup.js';\nimport { old } from './old.js';\nit('is old', () => expect(old()).toBe(1));",
    };
    const report = await run(
      library(runner, files).write({ 'lib/src/old.js': null, 'lib/src/old.spec.js': null }),
    );
    expect([report.summary.status, report.change.deleted]).toEqual(['passed', ['lib/src/old.js']]);
    expect(report.findings.map(({ message }) => message)).toEqual([
      expect.stringContaining('old.spec.js no longer loads'),
    ]);
    expect(JSON.stringify(report.findings)).not.toContain('<tmp>');
  });

  it('lists a rewritten expectation, and finds the emptied helper beside it', async () => {
    const limit = "it('has a limit', () => expect(LIMIT).toBe(5));\n";
    const files = {
      [SPEC]: `${HEAD}import { LIMIT } from './limit.js';\n${ADDS}${THROWS}${limit}`,
      'lib/src/limit.js': 'export const LIMIT = 5;\n',
      '.gitignore': 'node_modules\ndist\n',
      'lib/dist/built.txt': '',
    };
    const workspace = library(runner, files, { toolAdapters: { coverage: true, stryker: true } });
    const report = await run(
      workspace
        .edit('lib/src/limit.js', '5', '6')
        .edit(SPEC, 'toBe(5)', 'toBe(6)')
        .edit('lib/src/test-helpers.js', 'expect(actual).toBe(cents);', ''),
    );
    expect(report.change.rewritten).toEqual([
      { file: SPEC, test: 'has a limit', message: expect.stringContaining('5') },
    ]);
    expect(failuresOf(report)).toEqual(['lost-assertion lib/src/tax.js:5']);
  });
});

describe('the replay', () => {
  it('runs only the edited file, and mutates nothing for a hook and a helper beside a new test', async () => {
    const workspace = library(
      'vitest',
      { [SPEC]: HEAD + ADDS, [EDGE]: HEAD + THROWS },
      { toolAdapters: { coverage: true, stryker: true } },
    );
    const beside =
      "const calls = [];\nafterEach(() => calls.pop());\nit('is zero', () => expectCents(tax(0), 0));\n";
    const replay = entryOf(await run(workspace.append(SPEC, beside)), 'replay');
    expect(replay.summary).toContain('Replayed 1 old test ');
    // Any mutant would have left its result there. The new test is tried by the mutation check.
    expect(readdirSync(`${workspace.root}/.codedecay/local/memory`)).toEqual([
      expect.stringContaining('stryker'),
    ]);
  });

  it('finds a lost assertion on what stays in a worker from one reload to the next', async () => {
    const files = {
      'lib/src/mark.js': 'export function mark() {\n  Reflect.set(Math, 0, 1);\n}\n',
      [SPEC]: "import { mark } from './mark.js';\nit('marks', () => { mark(); expect(Math[0]).toBe(1); });\n",
    };
    const workspace = library('vitest', files, { toolAdapters: { coverage: true, stryker: true } });
    const report = await run(workspace.edit(SPEC, 'expect(Math[0]).toBe(1);', ''));
    expect(report.change.lost).toMatchObject([{ file: 'lib/src/mark.js', lines: [2] }]);
  });

  describe('of tests inside a source file', () => {
    const FILE = 'lib/src/tax.js';
    const HELPER = "import { expectCents } from './test-helpers.js';\n";
    const block = (tests) => `if (import.meta.vitest) {\n${tests}}\n`;
    const replay = async (text, toolAdapters = {}) => {
      const files = {
        [FILE]: SOURCE + HELPER + block(ADDS + THROWS),
        [SPEC]: "it('is there', () => {});\n",
        'lib/vitest.config.mjs': "export default { test: { globals: true, includeSource: ['src/*.js'] } };",
      };
      const workspace = library('vitest', files, { toolAdapters: { coverage: true, ...toolAdapters } });
      return run(workspace.write({ [FILE]: text }));
    };

    it('names the lines lost with the whole block and its import', async () => {
      expect((await replay(SOURCE)).change.lost).toMatchObject([
        { file: FILE, lines: expect.arrayContaining([2, 3, 5]) },
      ]);
    });

    it('finds a loosened assertion', async () => {
      const loose = THROWS.replace("toThrow('negative')", 'toThrow()');
      const report = await replay(SOURCE + HELPER + block(ADDS + loose), { stryker: true });
      expect(failuresOf(report)).toEqual([`lost-assertion ${FILE}:3`]);
    });

    it('lists a moved expectation, and loses nothing', async () => {
      const text = (SOURCE + HELPER + block(ADDS + THROWS)).replace('1.2', '1.5').replace('120', '150');
      const report = await replay(text);
      expect([report.summary.status, rules(report)]).toEqual(['passed', [`rewritten-test ${FILE}`]]);
    });
  });

  it('does not start for a change that only adds tests', async () => {
    const report = await run(
      library('jest', { [SPEC]: HEAD + ADDS }).write({ [SPEC]: HEAD + ADDS + THROWS, [EDGE]: HEAD + THROWS }),
    );
    expect(report.toolAdapters.map(({ kind }) => kind)).toEqual(['coverage']);
  });

  it.each([
    ['warn', ['lost-coverage lib/src/tax.js']],
    ['off', []],
  ])('fails nothing under gate.lost: %s', async (lost, expected) => {
    const report = await run(
      library('jest', { [SPEC]: HEAD + ADDS + THROWS }, { gate: { lost } }).write({ [SPEC]: HEAD + ADDS }),
    );
    expect([report.summary.status, rules(report)]).toEqual(['passed', expected]);
  });

  it('says so where the tests run through a command of the user', async () => {
    const workspace = library(
      'jest',
      { [SPEC]: HEAD + ADDS + THROWS },
      { toolAdapters: {}, commands: { test: 'true' } },
    );
    expect(rules(await run(workspace.write({ [SPEC]: HEAD + ADDS })))).toEqual([`not-replayed ${SPEC}`]);
  });

  it("says so where a change deletes the runner's config with the tests", async () => {
    const workspace = library('jest', {
      [SPEC]: HEAD + ADDS,
      'package.json': { workspaces: ['*'] },
      'app/package.json': { name: 'app', jest: {} },
    });
    expect(rules(await run(workspace.write({ [SPEC]: null, 'lib/jest.config.json': null })))).toEqual([
      'lost-suite lib/jest.config.json',
      `not-replayed ${SPEC}`,
    ]);
  });

  it('names the lines that its budget for mutants leaves out', async () => {
    const files = {
      'lib/src/long.js': 'Object.keys(Math);\n'.repeat(403),
      [SPEC]: "import './long.js';\nit('loads', () => expect(1).toBe(1));\n",
    };
    const workspace = library('vitest', files, { toolAdapters: { coverage: true, stryker: true } });
    const { findings } = await run(workspace.edit(SPEC, 'toBe(1)', 'toBeDefined()'));
    expect(findings.map(({ message }) => message)).toEqual([
      'The edited tests reach more than 400 lines, so 3 lines got no mutants: lib/src/long.js from line 401.',
    ]);
  });

  it('does not take turning commands on for a looser config', async () => {
    const workspace = library('jest', { [SPEC]: HEAD + ADDS }, { safety: {} });
    expect(rules(await run(workspace.configure({ toolAdapters: { coverage: true } })))).toEqual([]);
  });

  it('warns of new ignore comments and of a looser config', async () => {
    const workspace = library(
      'jest',
      { [SPEC]: HEAD + ADDS },
      { toolAdapters: { coverage: { minPercent: 80 } } },
    );
    workspace.edit(
      'lib/src/tax.js',
      '  if',
      '  /* istanbul ignore next */\n  // Stryker disable all\n  // nosemgrep\n  if',
    );
    const report = await run(
      workspace.configure({
        toolAdapters: { coverage: { minPercent: 50 } },
        gate: { exclude: ['lib/x'], undecided: 'warn' },
      }),
    );
    expect(
      report.findings
        .filter(({ failing }) => !failing)
        .map(({ line, message }) =>
          `${line ?? ''} ${message.replace(/^This change |, which.*/g, '')}`.trim(),
        ),
    ).toEqual([
      'loosens the CodeDecay config: gate.exclude gains lib/x.',
      'loosens the CodeDecay config: gate.undecided goes from fail to warn.',
      'loosens the CodeDecay config: the coverage that is required falls from 80% to 50% (lib).',
      '2 adds the comment "istanbul ignore"',
      '3 adds the comment "Stryker disable"',
      '4 adds the comment "nosemgrep"',
    ]);
  });
});
