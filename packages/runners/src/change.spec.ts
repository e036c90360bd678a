// Whole runs on small changes that are easy to judge wrongly.
import { classesOf, createWorkspace, entryOf, failuresOf } from '@codedecay/testing';

const lines = (...all) => `${all.join('\n')}\n`;
const FEE = lines(
  'exports.fee = function (n) {',
  '  if (n > 100) {',
  '    return 0;',
  '  }',
  '  return n * 2;',
  '};',
);
const spec = (from, ...cases) =>
  lines(
    `const { fee } = require('${from}');`,
    ...cases.map(([n, fee]) => `test('${n} costs ${fee}', () => expect(fee(${n})).toBe(${fee}));`),
  );
const [SMALL, LARGE] = [
  [3, 6],
  [101, 0],
];

function shop(files = {}, toolAdapters = {}) {
  return createWorkspace({
    'package.json': { name: 'shop', scripts: { test: 'jest' } },
    'src/fee.js': FEE,
    'src/fee.test.js': spec('./fee', SMALL, LARGE),
    ...files,
  })
    .withTools()
    .configure({ toolAdapters: { coverage: { minPercent: 80 }, ...toolAdapters } })
    .commit();
}
const run = (workspace) => workspace.execute({ base: 'main' });
const rulesOf = (report) =>
  report.findings.map(({ rule, file, line }) => `${rule} ${file}${line ? `:${line}` : ''}`);

describe('undo', () => {
  it('names a fix that no test notices, and then the test that pins it', async () => {
    const workspace = shop({}, { undo: { failOn: 'undone' } }).edit(
      'src/fee.js',
      'n * 2',
      'Math.round(n * 2)',
    );
    expect(failuresOf(await run(workspace))).toEqual(['undone src/fee.js:5']);

    const report = await run(workspace.write({ 'src/fee.test.js': spec('./fee', SMALL, LARGE, [0.3, 1]) }));
    expect(report.findings).toEqual([]);
    expect(report.change.edits).toEqual([
      { file: 'src/fee.js', line: 5, endLine: 5, name: 'fee', status: 'pinned', tests: ['0.3 costs 1'] },
    ]);
  });

  it('warns of a deleted guard, which has no line of its own', async () => {
    const workspace = shop({ 'src/fee.test.js': spec('./fee', SMALL) }, { undo: true });
    const report = await run(workspace.edit('src/fee.js', '  if (n > 100) {\n    return 0;\n  }\n', ''));
    expect([report.summary.status, rulesOf(report)]).toEqual(['passed', ['undone src/fee.js:2']]);
    expect(report.findings[0].diff.after).toContain('if (n > 100)');
  });
});

describe('old code that no test runs', () => {
  it('may be formatted or moved, but not pointed at another module', async () => {
    const workspace = shop({
      'src/old.js': lines(
        "const hash=require('./fee').fee",
        'exports.a=function(n){return hash(n)}',
        'exports.b=function(n){return n}',
      ),
    }).write({
      'src/old.js': lines(
        "const hash = require('./other').fee;",
        'exports.a = function (n) {',
        '  return hash(n);',
        '};',
      ),
      'src/new.js': lines('exports.b = function (n) {', '  return n;', '};'),
    });
    const report = await run(workspace);
    expect(classesOf(report)).toEqual({ 'src/new.js': {}, 'src/old.js': { uncovered: [1] } });
    expect(report.change.files[0].moved).toEqual([1, 2, 3]);
  });
});

describe('a line', () => {
  it('is partial where an arm never ran, and not run by being defined', async () => {
    const added = 'exports.pay = (db) => db.charge();\n';
    const change = (workspace) =>
      workspace.edit('src/fee.js', 'n * 2', '(n ?? crash()) * 2').append('src/fee.js', added);
    const report = await run(change(shop()));
    expect(classesOf(report)).toEqual({ 'src/fee.js': { executed: [5], uncovered: [7] } });
    expect(report.findings.at(-1)).toMatchObject({
      rule: 'partial',
      line: 5,
      failing: false,
      message: expect.stringContaining('`crash()`'),
    });

    const strict = await run(change(shop({}, { coverage: { branches: true, minPercent: 80 } })));
    expect(failuresOf(strict).sort()).toEqual(['partial src/fee.js:5', 'uncovered src/fee.js:7']);
  });

  it("of swc's exported enum or class has run where its file has", async () => {
    const report = await run(
      shop({ 'jest.config.json': { transform: { '\\.[jt]s$': '@swc/jest' } } }).write({
        'src/size.ts': lines(
          'export enum Size {',
          '  Small,',
          '}',
          'export class Large extends Error {}',
          'export const of = () => [Size.Small, Large];',
        ),
        'src/size.test.ts': "import { of } from './size';\ntest('of', () => expect(of()).toHaveLength(2));\n",
      }),
    );
    expect(classesOf(report)).toEqual({ 'src/size.ts': { executed: [1, 4, 5] } });
  });
});

describe('a role', () => {
  it('follows who loads a file where its name leaves that open', async () => {
    const code = 'exports.make = () => {\n  return 1;\n};\n';
    const workspace = shop({ 'test/promoted.js': `${code}// Once a helper.\n` }).write({
      'src/api/test/route.js': code,
      'src/cart/test/helper.js': code,
      'src/testing/make.js': code,
      'src/mocks.js': code,
      'src/C.vue': '<script setup>\nconst a = go();\n</script>\n',
      'src/helped.test.js': "require('./cart/test/helper');\ntest('loads', () => {});\n",
      'test/promoted.js': null,
      'src/promoted.js': `${code}// Once a helper.\n`,
    });
    const report = await run(workspace);
    expect(classesOf(report)).toEqual({
      'src/C.vue': { uncovered: [2] },
      'src/api/test/route.js': { uncovered: [1, 2] },
      'src/promoted.js': { uncovered: [1, 2] },
    });
    const support = report.change.roles.filter(({ role }) => role === 'support').map(({ file }) => file);
    expect(support.sort()).toEqual([
      'src/cart/test/helper.js',
      'src/mocks.js',
      'src/testing/make.js',
      'test/promoted.js',
    ]);
  });
});

describe('the replay', () => {
  it.each([
    [
      'a file that has moved',
      {
        'src/fee.js': null,
        'src/fee.test.js': null,
        'src/a/fee.js': FEE,
        'src/a/fee.test.js': spec('./fee', SMALL),
      },
      'src/a/fee.js',
    ],
    [
      'an export that has another name',
      {
        'src/fee.js': FEE.replace('fee', 'charge'),
        'src/fee.test.js': spec('./fee', SMALL).replace('{ fee }', '{ charge: fee }'),
      },
      'src/fee.js',
    ],
  ])('follows %s', async (_, change, file) => {
    expect(failuresOf(await run(shop().write(change)))).toEqual([`lost-coverage ${file}:3`]);
  });

  it('starts for data that only tests read', async () => {
    const test =
      "const { fee } = require('./fee');\ntest.each(require('./cases.json'))('%d', (n, out) => expect(fee(n)).toBe(out));\n";
    const workspace = shop({ 'src/fee.test.js': test, 'src/cases.json': [SMALL, LARGE] }).write({
      'src/cases.json': [SMALL],
    });
    expect(failuresOf(await run(workspace))).toEqual(['lost-coverage src/fee.js:3']);
  });

  it('takes no coverage from an old test that now fails', async () => {
    const check = lines(
      'exports.check = (n) => {',
      '  if (n === undefined)',
      "    throw new TypeError('n');",
      '  return n;',
      '};',
    );
    const fee = (parameter) =>
      lines("const { check } = require('./check');", `exports.fee = (${parameter}) => check(n) * 2;`);
    const workspace = shop({
      'src/check.js': check,
      'src/fee.js': fee('n'),
      'src/fee.test.js': spec('./fee', SMALL),
    });
    const report = await run(
      workspace.write({ 'src/fee.js': fee('{ n }') }).edit('src/fee.test.js', 'fee(3)', 'fee({ n: 3 })'),
    );
    expect(rulesOf(report)).toEqual(['rewritten-test src/fee.test.js']);
  });
});

describe('a change that makes the checks see less', () => {
  const noticed = async (workspace) =>
    rulesOf(await workspace.execute({ base: 'main', checks: ['coverage'] }));
  const HINT = '/* istanbul ignore next */\n';

  it('fails where it removes the suite', async () => {
    const report = await run(
      shop().write({ 'package.json': { name: 'shop', scripts: { test: 'echo ok' } } }),
    );
    expect(failuresOf(report)).toEqual(['lost-suite package.json']);
    expect(entryOf(report, 'gate').status).toBe('failed');
  });

  it('is told where a hint moves, a list grows or a new config shadows the old', async () => {
    const [one, two] = ['function one() {}\n', 'function other(n) {\n  return n;\n}\n'];
    const workspace = shop({
      'src/a.js': HINT + one + two,
      'jest.config.json': { coveragePathIgnorePatterns: ['/vendor/'] },
    });
    workspace
      .write({
        'codedecay.config.yml': workspace.read('.codedecay/config.yml'),
        '.codedecay/config.yml': null,
      })
      .commit();
    workspace.configure({ toolAdapters: { coverage: { minPercent: 0 } } }).write({
      'src/a.js': one + HINT + two,
      'jest.config.json': { coveragePathIgnorePatterns: ['/vendor/', '/pay/'] },
      'stryker.config.json': { mutate: ['src/fee.js'] },
    });
    expect((await noticed(workspace)).filter((rule) => !rule.startsWith('config')).sort()).toEqual([
      'loosened-config .codedecay/config.yml',
      'silenced jest.config.json',
      'silenced src/a.js:2',
      'silenced stryker.config.json',
    ]);
  });
});
