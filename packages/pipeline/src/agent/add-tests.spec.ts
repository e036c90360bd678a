import { createWorkspace } from '@codedecay/testing';
import { addTests } from './add-tests';
import { recheckGaps } from './recheck';

const SOURCE = 'exports.fee = function (net) {\n  return net * 2;\n};\n';
const ADDED = 'exports.tip = function (net) {\n  return net + 5;\n};\n';
const HEAD =
  "const assert = require('assert');\nconst { test } = require('node:test');\nconst { fee, tip } = require('./fee');\n";
const OLD = `${HEAD}test('fee', () => assert.equal(fee(2), 4));\n`;
const GOOD = "test('tip', () => assert.equal(tip(1), 6));\n";

/** The agent writes one set of files in each round, and keeps the bundle that it was given. */
function shop(rounds, { more = '', stryker = false } = {}) {
  const outside = createWorkspace({ 'rounds.json': rounds });
  outside.write({
    'agent.js': `const fs = require('fs');
      const rounds = require('./rounds.json');
      for (const [file, text] of Object.entries(rounds.shift() ?? {})) text === null ? fs.rmSync(file) : fs.writeFileSync(file, text);
      fs.writeFileSync(__dirname + '/rounds.json', JSON.stringify(rounds));
      fs.copyFileSync(process.env.CODEDECAY_AGENT_BUNDLE_PATH, __dirname + '/bundle.md');
      ${more}`,
  });
  const workspace = createWorkspace({
    'package.json': { scripts: { test: 'node --test' } },
    'fee.js': SOURCE,
    'fee.test.js': OLD,
  })
    .withTools()
    .configure({
      toolAdapters: {
        coverage: { minPercent: 80 },
        stryker,
        agentProcess: { command: `node ${outside.path('agent.js')}`, onExecute: false },
      },
    })
    .commit()
    .append('fee.js', ADDED);
  outside.write({ root: workspace.root });
  const run = (signal?) =>
    addTests({
      cwd: workspace.root,
      rounds: 2,
      check: () => workspace.execute({ base: 'main' }),
      program: ['codedecay'],
      log() {},
      signal,
    });
  return { workspace, outside, run };
}
const ROOT = "fs.readFileSync(__dirname + '/root', 'utf8')";

it('keeps only a proven test, and tells the agent why the rest was refused', async () => {
  const flaky =
    "const fs = require('fs');\ntest('flaky', () => { assert.equal(tip(1), 6); fs.writeFileSync('seen', '', { flag: 'wx' }); });\n";
  const bad = {
    'failing.test.js': `${HEAD}test('wrong', () => assert.equal(tip(1), 7));\n`,
    'fee.js': `${SOURCE}/* c8 ignore start */\n${ADDED}`,
    'fee.test.js': `${HEAD}test('fee', () => fee(2));\n${GOOD}`,
    'flaky.test.js': HEAD + flaky,
    'loose.test.js': `${HEAD}test('loose', () => { tip(1); });\n`,
  };
  const { workspace, outside, run } = shop([bad, { 'fee.test.js': OLD + GOOD }]);
  const { kept, refused, report } = await run();
  expect(Object.fromEntries(refused.map(({ file, reason }) => [file, reason]))).toEqual({
    'failing.test.js': expect.stringContaining('"wrong" fails on today'),
    'fee.js': expect.stringContaining('It is no test'),
    'fee.test.js': expect.stringContaining('It rewrites lines'),
    'flaky.test.js': expect.stringContaining('It is flaky'),
    'loose.test.js': expect.stringContaining('return void (net + 5)'),
  });
  expect(outside.read('bundle.md')).toMatch(
    /No test calls `exports.tip`[^]*codedecay recheck \w{12} [^]*Refused: loose.test.js[^]*5 \| {3}return net \+ 5/,
  );
  expect([kept, report.gaps]).toMatchObject([
    [{ file: 'fee.test.js', tests: ['tip'], place: 'fee.js:4' }],
    [],
  ]);
  expect([workspace.git('status', '--short'), workspace.read('fee.js')]).toEqual([
    'M fee.js\n M fee.test.js',
    SOURCE + ADDED,
  ]);
});

it('refuses a test that closes a gap while the replay loses an assertion', async () => {
  const { workspace, run } = shop([{ 'fee.test.js': `${HEAD}test('fee', () => fee(2));\n${GOOD}` }], {
    stryker: true,
  });
  const { refused, notes } = await run();
  expect([refused, notes, workspace.read('fee.test.js')]).toMatchObject([
    [{ reason: expect.stringContaining('noticed a fault at fee.js') }],
    ['The agent changed no file.'],
    OLD,
  ]);
});

it('leaves a file that the user has edited meanwhile, and saves the proven one beside it', async () => {
  const { workspace, run } = shop([{ 'fee.test.js': OLD + GOOD }], {
    more: `fs.appendFileSync(${ROOT} + '/fee.test.js', '// Mine.\\n');`,
  });
  const { kept, refused } = await run();
  expect([kept, workspace.read('fee.test.js'), workspace.read(refused[0].savedAs)]).toEqual([
    [],
    expect.stringContaining('// Mine.'),
    OLD + GOOD,
  ]);
});

it('saves what an interrupted agent has written, and changes nothing', async () => {
  const { workspace, outside, run } = shop([{ 'fee.test.js': OLD + GOOD }], {
    more: 'setInterval(() => {}, 1000);',
  });
  const controller = new AbortController();
  const watch = setInterval(() => outside.has('bundle.md') && controller.abort(), 20);
  const { refused } = await run(controller.signal).finally(() => clearInterval(watch));
  expect([workspace.read('fee.test.js'), workspace.read(refused[0].savedAs)]).toEqual([OLD, OLD + GOOD]);
});

it('rechecks one gap from the tests that were written since the report', async () => {
  const { workspace, outside } = shop([]);
  const [{ id }] = (await workspace.execute({ base: 'main' })).gaps;
  const recheck = async (files) => (await recheckGaps(id, { cwd: workspace.write(files).root }))[0].reasons;
  expect(await recheck({})).toEqual(['No test runs those lines yet.']);
  expect(await recheck({ 'tip.test.js': `${HEAD}test('loose', () => { tip(1); });\n` })).toEqual([
    expect.stringContaining('No test fails if'),
  ]);
  expect(await recheck({ 'tip.test.js': HEAD + GOOD })).toEqual([]);
  expect(await recheck({ 'fee.js': `\n${SOURCE}${ADDED}` })).toEqual([
    expect.stringContaining('has changed since the latest report'),
  ]);
  expect(outside.has('bundle.md')).toBe(false);
});
