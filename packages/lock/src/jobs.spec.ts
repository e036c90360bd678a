import { readdirSync, symlinkSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { processInfo } from '@codedecay/core';
import { createWorkspace, TestWorkspace } from '@codedecay/testing';
import { describeJob } from './describe';
import { createJobs } from './jobs';
import { lockRequestSchema } from './request';

const SOURCE = `class Till {
  total(net) {
    if (net < 0) {
      throw new Error('negative');
    }
    return net * 2;
  }
}
function unrelated() {
  return 1;
}
module.exports = { Till, unrelated };
`;
const HEAD =
  "const assert = require('assert');\nconst { test } = require('node:test');\nconst { Till } = require('../src/till');\n";
const DOUBLES = "test('doubles', () => assert.equal(new Till().total(2), 4));\n";
const REFUSES = "test('refuses', () => assert.throws(() => new Till().total(-1)));\n";
const SPEC = 'lib/test/till.test.js';

const MEASURED = { toolAdapters: { coverage: true } };
const BY_COMMAND = { commands: { test: ['npm test --prefix lib'] } };

function shop(config = MEASURED, files = {}) {
  return createWorkspace({
    'package.json': { workspaces: ['lib', 'app'] },
    'app/package.json': { name: 'app', dependencies: { lib: '*' } },
    'lib/package.json': { name: 'lib', scripts: { test: 'node --test' } },
    'lib/src/till.js': SOURCE,
    [SPEC]: HEAD + DOUBLES + REFUSES,
    ...files,
  })
    .withTools()
    .configure(config)
    .commit();
}

const request = (more = {}) =>
  lockRequestSchema.parse({ scope: { classes: ['Till'] }, test_paths: ['lib/test'], ...more });
// Each call has jobs of its own, as after a restart of the server.
const finish = (workspace, start) =>
  ((jobs) => jobs.status(start(jobs).job_id, Infinity))(createJobs(workspace.root));
const lock = (workspace, more?) => finish(workspace, (jobs) => jobs.lock(request(more)));
const verify = (workspace, locked) => finish(workspace, (jobs) => jobs.verify(locked.result.baseline_id));
const blocked = (reason) => ({
  state: 'blocked',
  result: { reasons: expect.arrayContaining([expect.stringContaining(reason)]) },
});

describe('locking', () => {
  it('records a baseline outside the tree, verifies a refactoring, and catches a regression', async () => {
    const workspace = shop();
    const locked = await lock(workspace);
    expect(locked).toMatchObject({
      state: 'completed',
      ready_to_edit: true,
      result: { tests_passed: 2, dependent_projects: ['app'], coverage: { percent: 100 } },
    });
    expect([
      workspace.git('status', '--short'),
      readdirSync(workspace.path('.git/codedecay/baselines')),
    ]).toEqual(['', [`${locked.result.baseline_id}.json`]]);

    workspace.edit('lib/src/till.js', 'net * 2', 'net + net').write({ 'app/new.js': '' });
    expect(await verify(workspace, locked)).toMatchObject({
      verified: true,
      result: { edits_outside_scope: [{ file: 'app/new.js', change: 'added' }] },
    });
    expect(await verify(workspace.edit('lib/src/till.js', 'net + net', 'net'), locked)).toMatchObject({
      state: 'failed',
      verified: false,
      // The suite runs once more, to tell a regression from a flaky test.
      evidence: [{ exit_code: 1 }, { exit_code: 1 }],
      result: { reasons: expect.arrayContaining([expect.stringContaining('"doubles"')]) },
    });
  });

  it('names the lines that still need a test, and counts only the scope', async () => {
    const workspace = shop(MEASURED, { [SPEC]: HEAD + DOUBLES });
    expect(await lock(workspace)).toMatchObject({
      ready_to_edit: false,
      result: { coverage: { uncovered: [{ file: 'lib/src/till.js', lines: [4] }] } },
    });
    expect((await lock(workspace, { scope: { selections: ['lib/src/till.js:6-6'] } })).ready_to_edit).toBe(
      true,
    );
  });

  it('says that nothing was measured where coverage is not configured', async () => {
    expect(await lock(shop(BY_COMMAND), { scope: { all: true } })).toMatchObject({
      ready_to_edit: true,
      result: { tests_passed: 2, coverage: { measured: false } },
    });
  });

  it.each([
    ['commands are off', { ...MEASURED, safety: {} }, {}, {}, 'safety.allowCommands'],
    [
      'the command is not configured',
      BY_COMMAND,
      {},
      { test_command: 'true' },
      'Allowed: "npm test --prefix lib"',
    ],
    ['a path leads out', MEASURED, {}, { scope: { paths: ['../x'] } }, 'not a path inside'],
    ['a path is absolute', MEASURED, {}, { test_paths: ['/etc'] }, 'not a path inside'],
    [
      'the class is unknown',
      MEASURED,
      {},
      { scope: { classes: ['com.acme.Nothing'] } },
      'No source file declares',
    ],
    [
      'the class is ambiguous',
      MEASURED,
      { 'app/till.js': SOURCE },
      {},
      'declared in app/till.js, lib/src/till.js',
    ],
    [
      'a selection is past the end',
      MEASURED,
      {},
      { scope: { selections: ['lib/src/till.js:5-99'] } },
      '(1-12)',
    ],
    ['the test paths hold source', MEASURED, {}, { test_paths: ['lib'] }, 'production code'],
    ['a test file is empty', MEASURED, { [SPEC]: '\n' }, {}, 'is empty'],
    ['a test fails', MEASURED, { [SPEC]: HEAD + DOUBLES.replace('4', '5') }, {}, '"doubles"'],
    ['the command runs no test', { commands: { test: 'true' } }, {}, {}, 'Nothing shows that any test ran'],
    [
      'the run changes a file',
      { commands: { test: 'npm test --prefix lib; touch out.txt' } },
      {},
      {},
      'out.txt (added)',
    ],
    [
      'a score is required and mutation is off',
      { ...MEASURED, lock: { minScore: 50 } },
      {},
      {},
      'no mutation check',
    ],
  ])('is blocked when %s', async (_, config, files, more, reason) => {
    expect(await lock(shop(config, files), more)).toMatchObject({ ready_to_edit: false, ...blocked(reason) });
  });

  it('refuses links, and more than one kind of scope', async () => {
    const workspace = shop();
    symlinkSync('../src', workspace.path('lib/test/link'));
    expect(await lock(workspace)).toMatchObject(blocked('symbolic links'));
    expect(await lock(workspace, { test_paths: ['lib/test/link/new.test.js'] })).toMatchObject(
      blocked('lies behind one'),
    );
    expect(() => request({ scope: { all: true, paths: ['lib'] } })).toThrow('exactly one');
  });

  it('lists survivors, and can require a score', async () => {
    const files = {
      'lib/package.json': { name: 'lib', jest: {} },
      [SPEC]: (HEAD + DOUBLES + REFUSES).replace(/.*node:test.*/, ''),
    };
    const job = await lock(
      shop({ toolAdapters: { coverage: true, stryker: true }, lock: { minScore: 100 } }, files),
    );
    expect(job).toMatchObject(blocked('lib/src/till.js:3 (EqualityOperator)'));
    expect(job.result.mutation.survivors.map(({ line }) => line)).toEqual([3, 4]);
  });
});

describe('verifying', () => {
  it.each([
    ['a changed test', { [SPEC]: HEAD + DOUBLES }, `${SPEC} (changed)`],
    ['a removed test', { [SPEC]: null }, `${SPEC} (removed)`],
    ['an added snapshot', { 'lib/test/__snapshots__/a.snap': '' }, 'a.snap (added)'],
    [
      'a rewritten script',
      { 'lib/package.json': { name: 'lib', scripts: { test: 'echo "# pass 2"' } } },
      'lib/package.json#scripts.test (changed)',
    ],
    [
      'a rewritten config',
      { '.codedecay/config.yml': { commands: { test: 'true' }, safety: { allowCommands: true } } },
      'no longer does',
    ],
  ])('refuses %s', async (_, files, reason) => {
    const workspace = shop(BY_COMMAND);
    const locked = await lock(workspace);
    expect(await verify(workspace.write(files), locked)).toMatchObject({
      verified: false,
      ...blocked(reason),
    });
  });

  it.each([MEASURED, BY_COMMAND])('fails when the code mutes the runner, under %j', async (config) => {
    const workspace = shop(config);
    const locked = await lock(workspace);
    expect(
      await verify(workspace.write({ 'lib/src/till.js': `process.exit(0);\n${SOURCE}` }), locked),
    ).toMatchObject({ state: 'failed', verified: false, evidence: [{ exit_code: 0 }] });
  });

  it('refuses an edited fixture that a locked test loads, and takes a title with the time in it', async () => {
    const timed =
      "test(`at ${Date.now()}`, () => assert.equal(new Till().total(1), require('../src/one.json')));\n";
    const workspace = shop(MEASURED, { [SPEC]: HEAD + DOUBLES + REFUSES + timed, 'lib/src/one.json': '2' });
    const locked = await lock(workspace);
    expect(await verify(workspace, locked)).toMatchObject({ verified: true });
    expect(await verify(workspace.write({ 'lib/src/one.json': '3' }), locked)).toMatchObject(
      blocked('one.json'),
    );
  });

  it("keeps each worktree's baselines to itself", async () => {
    const [workspace, worktree] = [shop(BY_COMMAND), new TestWorkspace()];
    workspace.git('worktree', 'add', '-q', '--detach', worktree.root);
    const locked = await lock(worktree);
    expect((await verify(worktree, locked)).verified).toBe(true);
    expect(await verify(workspace, locked)).toMatchObject(blocked('There is no baseline'));
  });
});

describe('jobs', () => {
  it('run one at a time, outlast a poll, and leave no process when cancelled', async () => {
    const workspace = shop({ commands: { test: 'sleep 600 & echo $! > .git/pid; wait' } });
    const jobs = createJobs(workspace.root);
    const { job_id } = jobs.lock(request());
    while (!workspace.has('.git/pid')) await delay(50);
    expect((await jobs.status(job_id, 0)).state).toBe('running');
    expect(await lock(workspace)).toMatchObject(blocked('is running in this checkout'));

    jobs.cancel(job_id);
    expect((await jobs.status(job_id, 30)).state).toBe('cancelled');
    expect([processInfo(Number(workspace.read('.git/pid'))), workspace.git('status', '--short')]).toEqual([
      undefined,
      '',
    ]);
    expect(await lock(workspace, { timeout_seconds: 1 })).toMatchObject(blocked('did not finish in 1000 ms'));
  });

  it('keep only the newest hundred', async () => {
    const jobs = createJobs(shop().root);
    const ids = [];
    for (let count = 0; count < 101; count++)
      ids.push((await jobs.status(jobs.verify('none').job_id, 30)).job_id);
    await expect(jobs.status(ids[0], 0)).rejects.toThrow('There is no job');
    expect((await jobs.status(ids[1], 0)).state).toBe('blocked');
  });
});

describe('with a scripted stand-in for the agent', () => {
  const withAgent = (script) =>
    shop(
      { toolAdapters: { coverage: true, agentProcess: { command: 'node .agent.cjs' } }, lock: { rounds: 2 } },
      {
        [SPEC]: HEAD + DOUBLES,
        '.agent.cjs': `const fs = require('fs'); const bundle = fs.readFileSync(process.env.CODEDECAY_AGENT_BUNDLE_PATH, 'utf8'); ${script}`,
      },
    );

  it('hands over the gaps and the intent, and measures again', async () => {
    const workspace = withAgent(
      `if (/Add discounts/.test(bundle) && /till.js:4/.test(bundle)) fs.appendFileSync('${SPEC}', ${JSON.stringify(REFUSES)});`,
    );
    expect(await lock(workspace, { intent: 'Add discounts' })).toMatchObject({
      ready_to_edit: true,
      result: { agent_rounds: 1 },
    });
  });

  it('gives up after the last round', async () => {
    expect(await lock(withAgent(''))).toMatchObject({ state: 'blocked', result: { agent_rounds: 2 } });
  });

  it('names a protected file that it changed, even an uncommitted one', async () => {
    const workspace = withAgent("fs.writeFileSync('draft.txt', 'mine');").write({
      'draft.txt': 'work in progress',
    });
    expect(await lock(workspace)).toMatchObject(blocked('protected files: draft.txt (changed)'));
  });
});

describe('an edit to a line that no locked test runs', () => {
  const loose = (more = {}) =>
    shop({ ...MEASURED, lock: { minCoverage: 50, ...more } }, { [SPEC]: HEAD + DOUBLES });
  const breakIt = (workspace) =>
    workspace
      .edit('lib/src/till.js', "throw new Error('negative')", 'return undefined')
      .edit('lib/src/till.js', 'net * 2', '2 * net');

  it('is verified with those lines named first, also from a baseline without line digests', async () => {
    const workspace = loose({ unproven: 'warn' });
    const locked = await lock(workspace);
    const stored = `.git/codedecay/baselines/${locked.result.baseline_id}.json`;
    const job = await verify(
      breakIt(workspace).write({ [stored]: { ...workspace.json(stored), lines: undefined } }),
      locked,
    );
    expect([job.verified, job.result.unproven]).toEqual([true, [{ file: 'lib/src/till.js', lines: [4] }]]);
    expect(describeJob(job)).toMatch(/^Unproven: .*till.js:4\.\nVerified/);
  });

  it('blocks by default, also where the line is only removed', async () => {
    const workspace = loose();
    const locked = await lock(workspace);
    workspace.edit('lib/src/till.js', "      throw new Error('negative');\n", '');
    expect(await verify(workspace, locked)).toMatchObject({ ...blocked('till.js:4'), verified: false });
  });
});

it('keeps the gaps of projects that were not asked for out of the answer', async () => {
  const unrun = 'exports.unused = function () {\n  return 1;\n};\n';
  const workspace = shop({ toolAdapters: { coverage: { minPercent: 80 } } })
    .write({
      'package.json': { workspaces: ['lib', 'other'] },
      'other/package.json': { name: 'other', scripts: { test: 'node --test' } },
    })
    .commit()
    .write({ 'lib/src/more.js': unrun, 'other/more.js': unrun });
  const { result } = await finish(workspace, (jobs) => jobs.check(undefined, ['lib']));
  expect(result.gaps.map(({ place }) => place)).toEqual(['lib/src/more.js:1']);
});

it('gives the gaps of the working tree in a few kB, and a verdict on one of them', async () => {
  const functions = Array.from(
    { length: 60 },
    (_, at) => `exports.f${at} = function () {\n  return ${at};\n};\n`,
  );
  const workspace = shop({ toolAdapters: { coverage: { minPercent: 80 } } }).write({
    'lib/src/more.js': functions.join(''),
  });
  workspace.append(SPEC, "const more = require('../src/more');\n");
  const checked = await finish(workspace, (jobs) => jobs.check());
  expect([
    checked.state,
    checked.result.status,
    checked.result.gaps.length + checked.result.more_gaps,
  ]).toEqual(['completed', 'failed', 60]);
  expect(JSON.stringify(checked).length).toBeLessThan(9000);

  workspace.append(SPEC, "test('first', () => assert.strictEqual(more.f0(), 0));\n");
  const rechecked = await finish(workspace, (jobs) => jobs.recheck(checked.result.gaps[0].id));
  expect(describeJob(rechecked)).toMatch(/is closed by "first"/);
});
