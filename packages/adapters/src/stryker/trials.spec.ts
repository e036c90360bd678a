import { readFileSync } from 'node:fs';
import { accept } from '@codedecay/pipeline';
import { classesOf, createWorkspace, entryOf, failuresOf, temporaryFolder } from '@codedecay/testing';

const VITEST = { 'vitest.config.mjs': 'export default { test: { globals: true } };' };
const NODE_TEST = { 'package.json': { name: 'shop', type: 'module', scripts: { test: 'node --test' } } };
const ASSERT = "import assert from 'node:assert';\nimport test from 'node:test';\n";

/** The files of `change` are new since `main`. */
function shop(base, change, stryker = {}, coverage = {}) {
  return createWorkspace({ 'package.json': { name: 'shop', type: 'module' }, ...base })
    .withTools()
    .configure({
      toolAdapters: { coverage, stryker },
    })
    .commit()
    .write(change);
}
const run = (workspace, options = {}) => workspace.execute({ base: 'main', ...options });
const rulesOf = (report) => report.findings.map(({ rule }) => rule);

describe('a suite whose runner has no reloads', () => {
  it.each([
    ['confirm', 'node --test'],
    ['restart', 'node --test --test-timeout=60000'],
  ])('has its mutants tried by %s on only the test files that reach them', async (step, test) => {
    const log = `${temporaryFolder()}/log`;
    const workspace = shop(
      { 'package.json': { type: 'module', scripts: { test } } },
      {
        'fee.js':
          'export function fee(n) {\n  return n * 2;\n}\nexport function tip(n) {\n  return n * 3;\n}\nexport function tax(n) {\n  return n * 4;\n}\n',
        'fee.test.js': `${ASSERT}import { fee, tip } from './fee.js';\ntest('fee', () => { assert.equal(fee(3), 6); tip(1); });\n`,
        'other.test.js': `${ASSERT}import './fee.js';\nimport fs from 'node:fs';\ntest('other', () => fs.appendFileSync('${log}', 'x'));\n`,
      },
    );
    const report = await run(workspace);
    expect(classesOf(report)).toEqual({ 'fee.js': { proven: [1, 2], weak: [4, 5], uncovered: [7, 8] } });
    expect(entryOf(report, 'stryker').summary).toContain(`Results: 4 by ${step}.`);
    expect(report.findings.find(({ rule }) => rule === 'surviving-mutant').tests).toEqual(['fee.test.js']);
    // Once for coverage, and once to find who reaches what.
    expect(readFileSync(log, 'utf8')).toBe('xx');
  });

  it('keeps its flags in a warm runner, and counts a file that no longer loads', async () => {
    const base = {
      'package.json': { type: 'module', scripts: { test: 'node --import ./set-up.js --test' } },
      'set-up.js': 'globalThis.three = 3;\n',
    };
    const report = await run(
      shop(base, {
        'fee.js': 'export function fee(n) {\n  return n * 2;\n}\n',
        'fee.test.js': `${ASSERT}import { fee } from './fee.js';\nassert.equal(fee(three), 6);\ntest('loads', () => {});\n`,
      }),
    );
    expect(entryOf(report, 'stryker').summary).toMatch(/^Results: 2 by confirm\. Tests kill 2 of 2/);
  });

  it('counts a mutant that never ends as noticed', async () => {
    const workspace = shop(
      {
        ...NODE_TEST,
        'count.js':
          'export function count(n) {\n  let steps = 0;\n  while (steps < n)\n    steps = steps + 2;\n  return steps;\n}\n',
      },
      {
        'count.test.js': `${ASSERT}import { count } from './count.js';\ntest('counts', () => assert.equal(count(3), 3));\n`,
      },
    ).edit('count.js', '+ 2', '+ 1');
    expect(classesOf(await run(workspace))).toEqual({ 'count.js': { proven: [4] } });
  });

  it('meets no threshold with mutants that the budget has cut, and gets further in each run', async () => {
    const change = {
      'rates.js': Array.from({ length: 10 }, (_, at) => `export const tip${at} = (n) => n * 2;\n`).join(''),
      'rates.test.js': `${ASSERT}import * as rates from './rates.js';\ntest('rates', () => Object.values(rates).forEach((rate) => assert.equal(rate(3), 6)));\n`,
    };
    const workspace = shop(NODE_TEST, change, { budgetMs: 1, minScore: 90 });
    const cut = await run(workspace);
    expect([entryOf(cut, 'stryker').status, failuresOf(cut)]).toEqual([
      'timed_out',
      [expect.stringMatching(/^undecided rates\.js/)],
    ]);
    expect(entryOf(cut, 'stryker').summary).toMatch(
      /kill 16 of 20 mutants \(4 with no result, so between 80% and 100%\)/,
    );

    const whole = await run(workspace);
    expect(entryOf(whole, 'stryker')).toMatchObject({
      status: 'passed',
      summary: expect.stringMatching(/4 by confirm, 16 from the memory/),
    });
  });

  it('leaves logging and the wording of errors alone', async () => {
    const change = {
      'pay.js':
        "export function pay(n) {\n  if (n > 99) console.log('large', n + 1);\n  if (n === 0)\n    throw new Error('nothing to pay');\n  return n;\n}\n",
      'pay.test.js': `${ASSERT}import { pay } from './pay.js';\ntest('pays', () => { assert.equal(pay(100), 100); assert.throws(() => pay(0)); });\n`,
    };
    expect(classesOf(await run(shop(NODE_TEST, change)))).toEqual({
      'pay.js': { proven: [1, 3, 4], executed: [2, 5] },
    });
  });
});

describe('a result', () => {
  it('is no survivor where the mutant keeps a module from loading, or a test loads it by a computed path', async () => {
    const report = await run(
      shop(
        {
          ...VITEST,
          'folder.js':
            "export function folder(name) {\n  if (!name) throw new Error('no name');\n  return name;\n}\n",
        },
        {
          'home.js': "import { folder } from './folder.js';\nexport const home = folder('inbox');\n",
          'home.test.js':
            "import { home } from './home.js';\ntest('home', () => expect(home).toBe('inbox'));\n",
          'rate.js': 'export function rate(n) {\n  return n * 2;\n}\n',
          'loose.test.js': "import { rate } from './rate.js';\ntest('runs', () => void rate(1));\n",
          'far.test.js':
            "const name = ['.', 'rate.js'].join('/');\ntest('far', async () => expect((await import(name)).rate(3)).toBe(6));\n",
        },
      ),
    );
    expect(classesOf(report)).toEqual({ 'home.js': { proven: [2] }, 'rate.js': { proven: [1, 2] } });
  });

  it("is no survivor where the suite's own type check refuses the mutant", async () => {
    const report = await run(
      shop(
        {
          'vitest.config.mjs': 'export default { test: { globals: true, typecheck: { enabled: true } } };',
          'tsconfig.json': { compilerOptions: { lib: ['es5'], types: [] }, files: ['cart.test-d.ts'] },
        },
        {
          'cart.ts': 'export const cart: { size: number } = { size: 0 };\nexport const isOpen = true;\n',
          'cart.test.ts': "import './cart';\ntest('loads', () => {});\n",
          'cart.test-d.ts': "import { cart } from './cart';\ncart.size satisfies number;\n",
        },
      ),
    );
    expect(classesOf(report)).toEqual({ 'cart.ts': { executed: [1], weak: [2] } });
  });

  it("comes from the user's own pool, in which a test may change its folder", async () => {
    const report = await run(
      shop(VITEST, {
        'where.js': "export const where = () => process.cwd() + '!';\n",
        'where.test.js':
          "import { where } from './where.js';\ntest('cwd', () => { process.chdir('/'); expect(where()).toBe('/!'); });\n",
      }),
    );
    expect(classesOf(report)).toEqual({ 'where.js': { proven: [1] } });
  });

  it('is none where the test fails in every copy, which fails the check until that is accepted', async () => {
    const workspace = shop(VITEST, {
      'fee.js': 'export const fee = (n) => n * 2;\n',
      'fee.test.js':
        "import { fee } from './fee.js';\ntest('here', () => { fee(1); expect(process.cwd()).not.toMatch(/\\/work\\//); });\n",
    });
    const report = await run(workspace);
    expect([classesOf(report), entryOf(report, 'stryker').status]).toEqual([
      { 'fee.js': { executed: [1] } },
      'error',
    ]);
    expect(report.findings.map(({ message }) => message)).toEqual([
      expect.stringMatching(/also fail with no fault in a copy.*codedecay accept fee\.js:1/),
      expect.stringMatching(/"here" passed in the workspace, but not in a copy/),
    ]);

    accept('fee.js:1', { cwd: workspace.root, reason: 'It needs the real folder.' });
    expect(entryOf(await run(workspace), 'stryker').status).toBe('passed');
  });
});

it("reaches the mutants of files that a warm ts-jest has read for another check's faults", async () => {
  const files = (body, value) =>
    Object.fromEntries(
      ['a', 'b', 'c'].flatMap((name) => [
        [`${name}.ts`, `export function fee(n: number) {\n  return ${body};\n}\n`],
        [
          `${name}.test.ts`,
          `import { fee } from './${name}';\ndeclare const test: any, expect: any;\ntest('fee', () => expect(fee(3)).toBe(${value}));`,
        ],
      ]),
    );
  const workspace = createWorkspace({
    'package.json': { name: 'shop', scripts: { test: 'jest --preset ts-jest' } },
    'tsconfig.json': { compilerOptions: { lib: ['es5'], types: [], esModuleInterop: true } },
    ...files('n + 1', 4),
  })
    .withTools()
    .configure({ toolAdapters: { coverage: true, undo: true, stryker: true } })
    .commit()
    .write(files('n * 2', 6));
  const { summary } = entryOf(await run(workspace), 'stryker');
  expect(summary).toMatch(/^Results: 3 by reload\. Tests kill 3 of 3/);
});

it('kills by reloading under Mocha, and takes no failure for a kill that needs an earlier test left out', async () => {
  const workspace = shop(
    { 'package.json': { name: 'shop', scripts: { test: 'mocha' } } },
    {
      'cart.js':
        'const items = [];\nexports.add = (n) => {\n  return items.push(n * 2);\n};\nexports.first = () => items[0];\nexports.isBig = (n) => {\n  return n > 9;\n};\n',
      'test/cart.js': `const assert = require('node:assert');\nconst cart = require('../cart');
it('adds', () => assert.equal(cart.add(3), 1));
it('keeps', () => { cart.isBig(1); assert.equal(cart.first(), 6); });\n`,
    },
  );
  const report = await run(workspace);
  expect(classesOf(report)['cart.js']).toMatchObject({ proven: [1, 2, 3, 5], weak: [6, 7] });
  expect(entryOf(report, 'stryker').summary).toMatch(/^Results: \d by reload, \d by restart\./);
});

it('judges a fault under Mocha with the state that its files share', async () => {
  const test = (body) =>
    `const assert = require('node:assert');\nconst shop = require('../shop');\n${body}\n`;
  const workspace = shop(
    { 'package.json': { name: 'shop', scripts: { test: 'mocha' } } },
    {
      'shop.js':
        'const [open, visitors] = [new Set(), []];\nexports.state = { open, visitors };\nexports.start = () => {\n  open.add(1);\n};\nexports.leave = () => {\n  visitors.pop();\n};\n',
      // A read from within a test is what a trace of isolated files goes by.
      'test/a.js': test(
        "it('leaks', () => shop.state.open.add(require('node:fs').existsSync('shop.js') + 0));",
      ),
      'test/b.js': test("it('leaves', () => { shop.state.visitors.push(1); shop.leave(); });"),
      'test/c.js': test("it('is empty', () => assert.equal(shop.state.visitors.length, 0));"),
      'test/shop.js': test("it('starts', () => { shop.start(); assert.ok(shop.state.open.has(1)); });"),
    },
  );
  const { proven, weak } = classesOf(await run(workspace))['shop.js'];
  expect(weak).toContain(4);
  expect(proven).toContain(7);
});

it("repeats a constant's kill under Mocha in a fresh process, and only up to the first failure", async () => {
  const workspace = shop(
    {
      'package.json': { name: 'shop', scripts: { test: 'mocha --timeout 0' } },
      'name.js':
        "const name = 'shop';\n\nexports.name = name;\nprocess.on('ask', (all) => all.push(name));\n",
    },
    {
      'name.js':
        "const name = 'cart';\n\nexports.name = name;\nprocess.on('ask', (all) => all.push(name));\n",
      'unit.js': "exports.unit = 'kg';\n",
      'test/a.js': `const assert = require('node:assert');
const [{ name }, { unit }] = [require('../name'), require('../unit')];
it('answers', () => { const all = []; process.emit('ask', all); assert.equal(all[0], name); });
it('weighs', () => assert.equal(unit, 'kg'));
it('goes on', () => { if (!unit) process.kill(process.pid, 'SIGKILL'); });\n`,
    },
  );
  const report = await run(workspace);
  expect(classesOf(report)).toEqual({ 'name.js': { weak: [1] }, 'unit.js': { proven: [1] } });
  expect(entryOf(report, 'stryker').summary).toMatch(/^Results: 2 by restart\. Tests kill 1 of 2/);
  expect(workspace.read('.codedecay/local/checks/shop.stryker/evidence.json')).toContain('weighs');
});

it("gets Mocha's results after a test has removed the process's listeners", async () => {
  const workspace = shop(
    { 'package.json': { name: 'shop', scripts: { test: 'mocha' } } },
    {
      'double.js': 'exports.double = (n) => n * 2;\n',
      'test/double.js': `it('doubles', () => {
  process.removeAllListeners('exit');
  require('node:assert').equal(require('../double').double(3), 6);
});\n`,
    },
  );
  expect(classesOf(await run(workspace))).toEqual({ 'double.js': { proven: [1] } });
});

it('takes no loop for endless under Mocha that only the switches make slow', async () => {
  const workspace = shop(
    { 'package.json': { name: 'shop', scripts: { test: 'mocha --timeout 0' } } },
    {
      'skip.js': 'exports.skips = (n) => n > 0;\n',
      'loop.js': 'exports.spin = (turns) => {\n  for (let turn = 0; turn < turns; turn++);\n};\n',
      'test/loop.js': `const [{ skips }, { spin }] = [require('../skip'), require('../loop')];
it('ends', () => { if (!skips(1)) spin(/codedecay\\(\\d/.test(spin) ? Infinity : 0); });\n`,
    },
  );
  expect(entryOf(await run(workspace), 'stryker').summary).toContain('Tests kill 0 of');
});

describe("other projects' tests", () => {
  const monorepo = (exports) =>
    shop(
      {
        '.gitignore': 'node_modules\ndist\n',
        'package.json': { workspaces: ['p/*'] },
        'p/tax/package.json': { name: 'tax', type: 'module' },
        'p/till/package.json': {
          name: 'till',
          type: 'module',
          dependencies: { tax: '*' },
          scripts: { test: 'node --test' },
        },
        'p/till/a.test.js': `${ASSERT}import { vat, duty } from '../tax/${exports}';\ntest('vat', () => { assert.equal(vat(10), 2); duty(1); });\n`,
      },
      {
        'p/tax/index.js':
          'export function vat(n) {\n  return n / 5;\n}\nexport function duty(n) {\n  return n / 9;\n}\n',
      },
    );

  it('are what a project with no suite is mutated against', async () => {
    expect(classesOf(await run(monorepo('index.js')))).toEqual({
      'p/tax/index.js': { proven: [1, 2], weak: [4, 5] },
    });
  });

  it('may have a second suite that never loads the file, which leaves no doubt', async () => {
    const scripts = { 'unit-test': 'node --test a.test.js', 'int-test': 'node --test b.test.js' };
    const workspace = monorepo('index.js').write({
      'p/till/package.json': { name: 'till', type: 'module', dependencies: { tax: '*' }, scripts },
      'p/till/b.test.js': `${ASSERT}test('sum', () => assert.equal(1 + 1, 2));\n`,
    });
    const report = await run(workspace);
    expect(classesOf(report)).toEqual({ 'p/tax/index.js': { proven: [1, 2], weak: [4, 5] } });
    expect(rulesOf(report)).not.toContain('undecided');
  });

  it('are not started for faults in a function that their coverage shows as never called', async () => {
    const log = `${temporaryFolder()}/log`;
    const workspace = monorepo('index.js').write({
      'p/tax/package.json': { name: 'tax', type: 'module', scripts: { test: 'node --test' } },
      'p/tax/a.test.js': `${ASSERT}import { vat, duty } from './index.js';\ntest('vat', () => { assert.equal(vat(10), 2); duty(1); });\n`,
      'p/till/a.test.js': `${ASSERT}import fs from 'node:fs';\nimport { vat } from '../tax/index.js';\ntest('vat', () => fs.appendFileSync('${log}', String(vat(10))));\n`,
    });
    expect(classesOf(await run(workspace))).toEqual({ 'p/tax/index.js': { proven: [1, 2], weak: [4, 5] } });
    // Only for coverage.
    expect(readFileSync(log, 'utf8')).toBe('2');
  });

  it('have the build that they load made once for each fault, and give no pass where nothing builds it', async () => {
    const workspace = monorepo('dist/index.js');
    const { buildSync } = await import('esbuild');
    buildSync({
      entryPoints: [workspace.path('p/tax/index.js')],
      outdir: workspace.path('p/tax/dist'),
      sourcemap: true,
    });
    const stuck = await run(workspace);
    expect([classesOf(stuck), entryOf(stuck, 'stryker', 'tax').status]).toEqual([
      { 'p/tax/index.js': { executed: [1, 2, 4, 5] } },
      'error',
    ]);
    expect(stuck.findings).toMatchObject([
      { rule: 'undecided', message: expect.stringMatching(/in a build/) },
    ]);

    const log = `${temporaryFolder()}/log`;
    const build = `cksum index.js >> ${log} && esbuild index.js --outdir=dist --sourcemap`;
    workspace.write({
      'p/tax/package.json': { name: 'tax', type: 'module', scripts: { build } },
      'p/bank/package.json': workspace.read('p/till/package.json').replace('till', 'bank'),
      'p/bank/a.test.js': workspace.read('p/till/a.test.js'),
    });
    expect(classesOf(await run(workspace))).toEqual({ 'p/tax/index.js': { proven: [1, 2], weak: [4, 5] } });
    const built = readFileSync(log, 'utf8').trim().split('\n');
    expect(built.length).toBeGreaterThan(3);
    expect(built).toEqual([...new Set(built)]);
  });
});

it('builds once for all kills where the runner has no reloads, and again for each survivor', async () => {
  const log = `${temporaryFolder()}/log`;
  const build = `echo >> ${log} && sleep 1 && esbuild fee.js --outdir=dist --sourcemap`;
  const workspace = shop(
    {
      '.gitignore': 'node_modules\ndist\n',
      'package.json': { type: 'module', scripts: { build, test: 'npm run build && node --test' } },
      'a.test.js': `${ASSERT}import { fee, tip } from './dist/fee.js';\ntest('fee', () => { tip(1); assert.deepEqual([fee(9), fee(10)], [18, 10]); });\n`,
    },
    { 'fee.js': 'export const fee = (n) => (n < 10 ? n * 2 : n);\nexport const tip = (n) => n;\n' },
  );
  expect(classesOf(await run(workspace))).toEqual({ 'fee.js': { proven: [1], weak: [2] } });
  // The six kills would take two builds each.
  expect(readFileSync(log, 'utf8').length).toBeLessThan(10);
});

describe('coverage.retries', () => {
  const failing = (times) => ({
    'a.test.js': `${ASSERT}import fs from 'node:fs';\nconst path = '${temporaryFolder()}/runs';\ntest('waits', () => {\n  fs.appendFileSync(path, 'x');\n  assert.ok(fs.readFileSync(path, 'utf8').length > ${times});\n});\n`,
  });

  it('makes a warning of a test that then passes, and leaves one that fails each time', async () => {
    const flaky = await run(shop(NODE_TEST, failing(1), false));
    expect([flaky.summary.status, rulesOf(flaky)]).toEqual(['passed', ['flaky']]);
    expect(failuresOf(await run(shop(NODE_TEST, failing(2), false)))).toEqual(['failed-test a.test.js:5']);
  });
});
