import { readFileSync } from 'node:fs';
import { Folder } from '@codedecay/core';
import { renderAuditSummary, renderRehearsal } from '@codedecay/report';
import { execute } from '@codedecay/runners';
import { createWorkspace, REPOSITORY } from '@codedecay/testing';
import { Ajv } from 'ajv';
import { reportOnRuns } from '../run/publish';
import { openWorkspace } from '../workspace/workspace';
import { ownersFinder } from './codeowners';
import { rehearse } from './rehearse';

const FEE = 'exports.fee = (n) => {\n  return n + 1;\n};\n';
const TIP = 'exports.tip = (n) => {\n  return n * 2;\n};\n';
const project = (name, files) =>
  Object.fromEntries(
    Object.entries({ 'package.json': { name, scripts: { test: 'jest' } }, ...files }).map(([file, text]) => [
      `${name}/${file}`,
      text,
    ]),
  );

function shop() {
  return createWorkspace({
    'package.json': { workspaces: ['*'] },
    '.github/CODEOWNERS': '* @shop/all\n/b/ @shop/tips\n',
    ...project('a', {
      'fee.js': FEE,
      'fee.test.js': "const { fee } = require('./fee');\ntest('adds', () => expect(fee(2)).toBe(3));\n",
    }),
    ...project('b', {
      'tip.js': TIP,
      'tip.test.js': "const { tip } = require('./tip');\ntest('runs', () => void tip(2));\n",
    }),
  })
    .withTools()
    .configure({
      toolAdapters: { coverage: true, stryker: { budgetMs: 1 }, undo: true },
      report: { formats: ['html', 'mutation'] },
    })
    .commit();
}

it('audits all the code in shards, ranks it, names owners and idle tests, and carries on the trend', async () => {
  const workspace = shop().append('b/tip.js', '// A note.\n').commit();
  const history = [{ commit: 'abc', date: '2020-01-01T00:00:00.000Z', score: 10 }];
  const folders = [];
  for (const index of [1, 2]) {
    const { runId } = await workspace.execute({ audit: history, shard: { index, count: 2 } });
    folders.push(`.codedecay/local/runs/${runId}`);
  }
  const { summary, audit, toolAdapters } = await reportOnRuns(
    openWorkspace(workspace.root, []),
    folders,
    () => {},
  );

  expect([summary.status, [...new Set(toolAdapters.map(({ kind }) => kind))].sort()]).toEqual([
    'passed',
    ['coverage', 'stryker'],
  ]);
  expect(audit.files).toMatchObject([
    {
      file: 'b/tip.js',
      project: 'b',
      owners: ['@shop/tips'],
      commits: 2,
      weak: [1, 2],
      mutants: { killed: 0, survived: 2 },
    },
    {
      file: 'a/fee.js',
      owners: ['@shop/all'],
      commits: 1,
      proven: [1, 2],
      mutants: { killed: 2, undecided: 0 },
    },
  ]);
  expect(audit.idleTests).toEqual([{ file: 'b/tip.test.js', name: 'runs', line: 2, faults: 2 }]);
  expect(audit.history.map(({ score }) => score)).toEqual([10, 50]);

  const schema = `${REPOSITORY}/node_modules/mutation-testing-report-schema/dist/src/mutation-testing-report-schema.json`;
  const validate = new Ajv({ strict: false, validateFormats: false }).compile(
    JSON.parse(readFileSync(schema, 'utf8')),
  );
  const written = workspace.json('.codedecay/local/report/mutation.json');
  expect([validate(written), Object.keys(written.files).sort()]).toEqual([true, ['a/fee.js', 'b/tip.js']]);
});

it('says that an audit is not whole, and gives the trend no score of a part', async () => {
  const workspace = shop().write({ 'b/jest.config.js': 'throw new Error("Broken");' }).commit();
  const report = await workspace.execute({ audit: [] });
  expect(report.audit.files.find(({ file }) => file === 'a/fee.js').mutants.killed).toBe(2);
  expect(report.audit.history.map(({ score }) => score)).toEqual([null]);
  expect(renderAuditSummary(report, false)).toMatch(/^This audit is not whole/);
});

it('warns of the tests that a change adds and that notice nothing, though it changes no source', async () => {
  const added = [
    "test('asserts nothing', () => void fee(5));",
    "test('asserts the same as another', () => expect(fee(2)).toBe(3));",
    "describe('made earlier', () => { let made; beforeAll(() => { made = fee(1); });",
    "  test('is checked', () => expect(made).toBe(2)); });",
  ];
  const workspace = shop()
    .configure({ toolAdapters: { coverage: true, stryker: true } })
    .commit();
  workspace
    .append('a/fee.test.js', `${added.join('\n')}\n`)
    .write({ 'a/sum.test.js': "test('sums', () => expect(1 + 1).toBe(2));\n" });
  const first = await workspace.execute({ base: 'main' });
  const idleIn = ({ findings }) =>
    findings.filter(({ rule }) => rule === 'idle-test').map(({ failing, message }) => [failing, message]);
  expect([first.summary.status, idleIn(first)]).toEqual([
    'passed',
    [
      [
        false,
        'The test "asserts nothing" passes with each of the 2 faults in the code that it runs. Have it check a result.',
      ],
      [false, 'The test "sums" runs none of its project\'s source.'],
    ],
  ]);
  expect(idleIn(await workspace.execute({ base: 'main' }))).toEqual(idleIn(first));
});

it.each([
  ['jest', 'failing', 'exports.fee', "const { fee } = require('./fee');"],
  ['vitest run --globals', 'fails', 'export const fee', "import { fee } from './fee';"],
])(
  'under %s, calls no test idle that runs beside others, builds on one, checks what a reload keeps, or is meant to fail',
  async (test, fails, exported, head) => {
    const { audit } = await createWorkspace({
      'package.json': { scripts: { test } },
      'fee.js': `${exported} = (n) => n + 1;\n`,
      'mark.js': `${exported} = () => {\n  Reflect.set(Math, 0, 1);\n};\n`,
      'mark.test.js': `${head.replace('./fee', './mark')}\ntest('marks', () => { fee(); expect(Math[0]).toBe(1); });`,
      'marked.test.js': `${head.replace('./fee', './mark')}\ntest('marks too', () => { fee(); expect(0 in Math).toBe(true); });`,
      'beside.test.js': `${head}\nfor (const n of [1, 2, 3]) test.concurrent('adds to ' + n, async () => { await 0; expect(fee(n)).toBe(n + 1); });`,
      'earlier.test.js': [
        head,
        "let made; test('kills', () => expect(fee(1)).toBe(2));",
        "test('makes', () => { made = fee(1); });",
        "test('checks', () => expect(made).toBe(2));",
        `test.${fails}('knows a bug', () => expect(fee(1)).toBe(9));`,
      ].join('\n'),
    })
      .withTools()
      .configure({ toolAdapters: { coverage: true, stryker: true } })
      .commit()
      .execute({ audit: [] });
    expect(audit.idleTests.map(({ name }) => name)).toEqual(['makes']);
  },
);

it("rehearses commits with today's config, and leaves the checkout as it is", async () => {
  const workspace = createWorkspace({
    'package.json': { scripts: { test: 'jest' } },
    'fee.js': FEE,
  }).withTools();
  workspace
    .write({ 'fee.test.js': "test('adds', () => expect(require('./fee').fee(2)).toBe(3));\n" })
    .commit('Start');
  workspace.append('fee.js', TIP).commit('Untested');
  workspace.write({ 'old.test.js': "require('a-package-that-is-gone');\n" }).commit('Needs an old package');
  workspace.write({ 'old.test.js': null }).edit('fee.js', 'n + 1', '1 + n').commit('Tested');
  workspace.edit('fee.js', '1 + n', '2 + n').commit('Breaks a test');
  workspace.edit('fee.js', '2 + n', 'n + 2').commit('Finds it broken');
  workspace
    .configure({ toolAdapters: { coverage: { minPercent: 80 } }, gate: { lost: 'off' } })
    .append('fee.js', '// Unsaved work.\n');
  const state = () => [
    workspace.git('status', '--porcelain'),
    workspace.git('for-each-ref'),
    workspace.git('count-objects'),
    workspace.read('fee.js'),
  ];
  const before = state();

  const gate = async (cwd, base) => (await execute({ cwd, base })).report;
  const rehearsal = await rehearse({ cwd: workspace.root, last: 20, gate, log() {} });
  expect(rehearsal.commits.map(({ subject, status, gaps }) => [subject, status, gaps])).toEqual([
    ['Finds it broken', 'skipped', 0],
    ['Breaks a test', 'failed', 1],
    ['Tested', 'passed', 0],
    ['Needs an old package', 'skipped', 0],
    ['Untested', 'failed', 1],
  ]);
  expect(renderRehearsal(rehearsal)).toMatch(
    /^## 2 of the last 5 commits of main would have been red[^]*No test calls `exports.tip`/,
  );
  expect(state()).toEqual(before);
});

it.each([
  [
    '.github/CODEOWNERS',
    '* @all\n*.ts @ts # types\nsrc/a/ @a a@example.com\n',
    { 'x.js': '@all', 'b/x.ts': '@ts', 'src/a/b/x.ts': '@a a@example.com', 'b/src/a/x.js': '@all' },
  ],
  [
    'CODEOWNERS',
    '\uFEFF/docs/* @docs\r\napps/ @apps\r\n/apps/free\r\n/my\\ app/(shop) @shop\r\n',
    {
      'docs/x.js': '@docs',
      'docs/a/x.js': '',
      'b/apps/x.js': '@apps',
      'apps/free/x.js': '',
      'my app/(shop)/x.js': '@shop',
    },
  ],
  [
    '.gitlab/CODEOWNERS',
    '[Code][2] @code\n*\n!/gen/\nsrc/a/ @a\n^[Review] @review\n*.ts\n',
    { 'x.js': '@code', 'b/src/a/x.ts': '@a @review', 'gen/x.ts': '@review' },
  ],
])('reads the owners in %s', (file, text, expected) => {
  const ownersOf = ownersFinder(new Folder(createWorkspace({ [file]: text }).root), '');
  expect(Object.fromEntries(Object.keys(expected).map((path) => [path, ownersOf(path).join(' ')]))).toEqual(
    expected,
  );
});

it('makes no mutant in excluded code, and names no test as idle that checks such code', async () => {
  const { audit, toolAdapters } = await shop()
    .configure({ toolAdapters: { coverage: true, stryker: true }, gate: { exclude: ['a/fee.js'] } })
    .write({ 'a/unused.js': TIP })
    .execute({ audit: [] });
  const { summary } = toolAdapters.find(({ kind, project }) => kind === 'stryker' && project === 'a');
  expect(summary).toMatch(/^Tests kill 0 of 2 mutants/);
  expect(audit.idleTests.map(({ name }) => name)).toEqual(['runs']);
});

it("tries no project's tests on a script that only their config uses", async () => {
  const outside = createWorkspace({ log: '' });
  const workspace = createWorkspace({
    'package.json': { workspaces: ['a'], scripts: { test: 'vitest run --globals' } },
    'title.mjs': 'export const title = (n) => n * 2;\n',
    'a/package.json': { name: 'a', scripts: { test: 'vitest run --globals' } },
    'a/vitest.config.mjs':
      "import { title } from '../title.mjs';\nexport default { test: { name: `${title(1)}` } };\n",
    'a/a.test.js': `test('a', () => require('fs').appendFileSync('${outside.path('log')}', 'x'));\n`,
  })
    .withTools()
    .configure({ toolAdapters: { coverage: true, stryker: true } })
    .commit();
  const { audit } = await workspace.execute({ audit: [] });
  expect(audit.files).toMatchObject([{ file: 'title.mjs', uncovered: [1] }]);
  expect(outside.read('log')).toBe('x');

  const { toolAdapters } = await workspace.execute({ audit: [], projects: ['a'] });
  expect(toolAdapters.filter(({ kind }) => kind === 'stryker').map(({ project }) => project)).toEqual(['a']);
});
