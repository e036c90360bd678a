import { readdirSync } from 'node:fs';
import { readSealed } from '@codedecay/core';
import { classesOf, createWorkspace, entryOf } from '@codedecay/testing';
import { globSync } from 'tinyglobby';
import { InputReader } from '../trace/inputs';

const MEMORY = '.codedecay/local/memory';

it('tries again only what a push can have changed, with the real Stryker and undo', async () => {
  const outside = createWorkspace({ log: '' });
  const spec = (name, body) =>
    `const { test } = require('node:test');\nconst { same } = require('./test-helpers');\nconst { ${name} } = require('./${name}');\nrequire('fs').appendFileSync('${outside.path('log')}', '${name} ');\ntest('${name}', () => ${body});\n`;
  const workspace = createWorkspace({
    'package.json': { scripts: { test: 'node --test' } },
    'test-helpers.js': "exports.same = require('assert').equal;\n",
    'fee.js': 'exports.fee = (n) =>\n  n;\n',
    'tip.js': 'exports.tip = (n) =>\n  n;\n',
  })
    .withTools()
    .configure({
      toolAdapters: { coverage: { runners: 'all' }, stryker: true, undo: true },
      gate: { lost: 'off' },
    })
    .commit()
    .write({ 'fee.test.js': spec('fee', 'same(fee(3), 6)'), 'tip.test.js': spec('tip', 'same(tip(3), 9)') })
    .edit('fee.js', 'n;', 'n * 2;')
    .edit('tip.js', 'n;', 'n * 3;');
  /** How often each test file ran, beside the one run for coverage. */
  async function push() {
    outside.write({ log: '' });
    const classes = classesOf(await workspace.execute({ base: 'main' }));
    const runsOf = (name) => outside.read('log').split(name).length - 2;
    return { classes: Object.values(classes).flatMap(Object.keys), fee: runsOf('fee'), tip: runsOf('tip') };
  }

  const first = await push();
  expect(first.classes).toEqual(['proven', 'proven']);

  workspace.write({ 'README.md': 'Fees.' }).edit('fee.js', 'exports', '// In cents.\nexports');
  expect(await push()).toEqual({ ...first, fee: 0, tip: 0 });

  workspace.edit('tip.js', 'n * 3', '3 * n');
  expect(await push()).toMatchObject({ classes: first.classes, fee: 0 });

  workspace.write({ 'test-helpers.js': 'exports.same = () => {};\n' });
  expect((await push()).classes).toEqual(['weak', 'weak']);

  for (const name of readdirSync(workspace.path(MEMORY)))
    workspace.edit(`${MEMORY}/${name}`, '"survived"', '"timeout"');
  expect((await push()).classes).toEqual(['weak', 'weak']);
});

it('rests a kill on the right file, where two have a test of one name', async () => {
  const spec = (name) =>
    `const { ${name} } = require('./${name}');\ntest('works', () => expect(${name}(3)).toBe(6));\n`;
  const source = (name) => `exports.${name} = (n) => n * 2;\n`;
  const workspace = createWorkspace({ 'package.json': { scripts: { test: 'jest' } } })
    .withTools()
    .configure({ toolAdapters: { coverage: true, stryker: true } })
    .commit()
    .write({ 'fee.js': source('fee'), 'fee.test.js': spec('fee') })
    .write({ 'tip.js': source('tip'), 'tip.test.js': `${spec('tip')}// The longer file runs first.\n` });
  const push = async () => classesOf(await workspace.execute({ base: 'main' }));
  expect(await push()).toEqual({ 'fee.js': { proven: [1] }, 'tip.js': { proven: [1] } });

  workspace.edit('tip.test.js', '.toBe(6)', '.not.toBe(0)');
  expect(await push()).toEqual({ 'fee.js': { proven: [1] }, 'tip.js': { weak: [1] } });
});

it.each([
  ['comes with', 'expect(fee).toBe(6);'],
  ['is nothing but', ''],
])('remembers a kill that %s an error outside any test', async (_, assertion) => {
  const workspace = createWorkspace({ 'package.json': { scripts: { test: 'vitest run --globals' } } })
    .withTools()
    .configure({ toolAdapters: { coverage: true, stryker: true } })
    .commit()
    .write({
      'fee.js': 'export const fee = 2 * 3;\n',
      // It does not pass twice in one process, so its fault is tried as plain text.
      'fee.test.js': `import { fee } from './fee.js';\nObject.defineProperty(globalThis, 'once', { value: {} });\ntest('is six', async () => { if (fee !== 6) Promise.reject(new Error('late')); await new Promise((done) => setTimeout(done, 20)); ${assertion} });\n`,
    });
  const push = async () => entryOf(await workspace.execute({ base: 'main' }), 'stryker').summary;
  expect(await push()).toMatch(/^Results: 1 by confirm/);
  expect(await push()).toMatch(/^Results: 1 from the memory.*kill 1 of 1/);

  workspace.edit('fee.test.js', '{ if (fee', '{ return; if (fee');
  expect(await push()).toMatch(/kill 0 of 1/);
});

const [STRONG, WEAK] = ['[[17, false], [18, true], [30, true]]', '[[30, true]]'];

it.each([
  ['an ignored file', "require('./made/cases.json')", (cases) => ({ 'made/cases.json': cases })],
  ['a Markdown file', "JSON.parse(fs.readFileSync('CASES.md', 'utf8'))", (cases) => ({ 'CASES.md': cases })],
  [
    'a file that was absent',
    `fs.existsSync('made/quick') ? ${WEAK} : ${STRONG}`,
    (cases) => ({ 'made/quick': cases === WEAK ? '' : null }),
  ],
  [
    "a folder's listing",
    `fs.readdirSync('made').length > 1 ? ${WEAK} : ${STRONG}`,
    (cases) => ({ 'made/a': '', 'made/b': cases === WEAK ? '' : null }),
  ],
  [
    'a variable',
    "JSON.parse(process.env['ADULT_' + 'CASES'])",
    (cases) => ((process.env.ADULT_CASES = cases), {}),
  ],
])(
  'keeps no kill, in memory or in cached evidence, once %s has changed what a test checks',
  async (_, source, filesFor) => {
    // One test with one name, so that only the trace can tell the runs apart.
    const test = `const fs = require('fs');\nconst { isAdult } = require('./adult');\nconst cases = ${source};\ntest('edges', () => { for (const [age, want] of cases) expect(isAdult(age)).toBe(want); });\n`;
    const workspace = createWorkspace({
      'package.json': { scripts: { test: 'jest' } },
      '.gitignore': 'node_modules\nmade\n',
    })
      .withTools()
      .configure({ toolAdapters: { coverage: true, stryker: true } })
      .commit()
      .write({
        'adult.js': 'exports.isAdult = (age) => age >= 18;\n',
        'adult.test.js': test,
        ...filesFor(STRONG),
      });
    expect(classesOf(await workspace.execute({ base: 'main' }))).toEqual({ 'adult.js': { proven: [1] } });
    const [evidence] = globSync('**/*coverage*/**/evidence.json', {
      cwd: workspace.path('.codedecay/local'),
      absolute: true,
    });
    const [trace] = Object.values(readSealed(evidence).traces);
    expect(new InputReader(workspace.root).holds(trace)).toBe(true);

    workspace.write(filesFor(WEAK));
    expect(new InputReader(workspace.root).holds(trace)).toBe(false);
    expect(classesOf(await workspace.execute({ base: 'main' }))).toEqual({ 'adult.js': { weak: [1] } });
  },
);
