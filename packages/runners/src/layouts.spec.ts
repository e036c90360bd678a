// Whole runs, with real runners, in the shapes that repositories have.
import { cpSync } from 'node:fs';
import { readSealed, writeSealed } from '@codedecay/core';
import { openWorkspace, reportOnRuns } from '@codedecay/pipeline';
import { classesOf, createWorkspace, entryOf, failuresOf } from '@codedecay/testing';
import { init } from './init';

const LIB = 'exports.own = () => {\n  return 1;\n};\nexports.lent = () => {\n  return 2;\n};\n';
const RUNNERS = {
  jest: { test: 'jest', head: '' },
  'node --test': { test: 'node --test', head: "const { test } = require('node:test');" },
};

function monorepo({ runner = 'node --test', gate = {}, files = {} } = {}) {
  const { test, head } = RUNNERS[runner];
  const testOf = (call, value) =>
    `${head}\ntest('is ${value}', () => require('assert').equal(${call}, ${value}));\n`;
  return createWorkspace({
    'package.json': { workspaces: ['p/*'] },
    'rates.json': '3',
    'p/lib/package.json': { name: 'lib', scripts: { test } },
    'p/lib/i.js': LIB,
    'p/lib/i.test.js': testOf("require('./i').own()", 1),
    'p/app/package.json': { name: 'app', scripts: { test }, dependencies: { lib: '*' } },
    'p/app/i.js': "exports.total = () => require('../lib/i').lent() + require('../../rates.json');\n",
    'p/app/i.test.js': testOf("require('./i').total()", 5),
    ...files,
  })
    .withTools()
    .configure({ toolAdapters: { coverage: { failOn: 'uncovered' } }, gate })
    .commit();
}
const OWN = { credit: 'own' };
const editLent = (workspace) => workspace.edit('p/lib/i.js', 'return 2', 'return 1 + 1');
const run = (workspace, options) => workspace.execute({ base: 'main', ...options });

describe("credit for another project's tests", () => {
  it.each(Object.keys(RUNNERS))('is given with %s, but not under gate.credit: own', async (runner) => {
    const credited = await run(editLent(monorepo({ runner })));
    expect([credited.summary.status, classesOf(credited)]).toEqual([
      'passed',
      { 'p/lib/i.js': { executed: [5] } },
    ]);
    expect(failuresOf(await run(editLent(monorepo({ runner, gate: OWN }))))).toEqual([
      'uncovered p/lib/i.js:5',
    ]);
  });

  it('holds when one project is asked for', async () => {
    const report = await run(editLent(monorepo()), { projects: ['lib'] });
    expect(report.summary.status).toBe('passed');
  });

  it('decides whose tests try the mutants of a project without a suite, and not whether it has the check', async () => {
    const files = { 'p/lib/package.json': { name: 'lib' }, 'p/lib/i.test.js': null };
    const verdictUnder = async (gate) => {
      const workspace = monorepo({ files }).configure({
        toolAdapters: { coverage: true, stryker: true },
        gate,
      });
      const report = await run(editLent(workspace.commit()));
      return [entryOf(report, 'stryker', 'lib').status, classesOf(report), failuresOf(report)];
    };
    expect(await verdictUnder({})).toEqual(['passed', { 'p/lib/i.js': { proven: [5] } }, []]);
    expect(await verdictUnder(OWN)).toEqual([
      'skipped',
      { 'p/lib/i.js': { unmeasured: [5] } },
      ['unmeasured p/lib/i.js:5'],
    ]);
  });

  it('holds across shards, whose merge still fails a line that none of them ran', async () => {
    const workspace = editLent(monorepo());
    workspace.append('p/lib/i.js', 'exports.idle = () => {\n  return 3;\n};\n');
    const kept = createWorkspace();
    for (const index of [1, 2]) {
      const { runId } = await run(workspace, { shard: { index, count: 2 } });
      cpSync(workspace.path(`.codedecay/local/runs/${runId}`), kept.path(`${index}`), { recursive: true });
    }
    const merge = () => reportOnRuns(openWorkspace(kept.root), ['1', '2'], () => {});
    expect(failuresOf(await merge())).toEqual(['uncovered p/lib/i.js:7']);
    writeSealed(kept.path('2/shard.json'), { ...readSealed(kept.path('2/shard.json')), version: 'other' });
    await expect(merge()).rejects.toThrow('different builds');
    kept.edit('1/shard.json', '"texts"', '"text"').write({ '2/shard.json': null });
    await expect(merge()).rejects.toThrow('missing, damaged or from another version');
  });
});

describe('no silent pass', () => {
  it('runs the suites for a file that no project owns, but not for docs or CI', async () => {
    const workspace = monorepo().write({ 'docs/a.txt': '', 'NOTES.md': '', '.github/ci.yml': '' });
    expect((await run(workspace)).toolAdapters).toEqual([]);
    expect(failuresOf(await run(workspace.write({ 'rates.json': '4' })))).toEqual([
      'failed-test p/app/i.test.js:2',
    ]);
  });

  it('gives a failing test, and no uncovered line beside it', async () => {
    const broken = monorepo({ gate: OWN }).edit(
      'p/lib/i.js',
      'exports.own',
      'throw new Error();\nexports.own',
    );
    const rules = failuresOf(await run(broken, { projects: ['lib'] })).map(
      (failure) => failure.split(' ')[0],
    );
    expect(rules).toEqual(['failed-test']);
  });

  it('is an error when a suite passes over its test files', async () => {
    const files = { 'p/lib/package.json': { name: 'lib', scripts: { test: 'jest nothing-is-called-this' } } };
    const report = await run(editLent(monorepo({ runner: 'jest', files })), { projects: ['lib'] });
    expect(entryOf(report, 'coverage', 'lib')).toMatchObject({
      status: 'error',
      summary: expect.stringContaining('passed over p/lib/i.test.js'),
    });
  });

  it('gives the same verdict from a subfolder, and leaves nothing there', async () => {
    const workspace = editLent(monorepo({ gate: OWN }));
    const report = await run(workspace, { cwd: workspace.path('p/lib'), projects: ['lib'] });
    expect([failuresOf(report), workspace.has('p/lib/.codedecay/local/report')]).toEqual([
      ['uncovered p/lib/i.js:5'],
      false,
    ]);
  });

  it('fails a new package without tests under the config that init writes', async () => {
    const workspace = monorepo({ files: { 'examples/demo.js': 'demo();\n' } }).write({ '.codedecay': null });
    const { notes } = init(workspace.root, { allowCommands: true });
    expect(notes.join('\n')).toMatch(/Left out as examples.*: examples\.\n.*app, lib.*node --test/);

    const added = { 'p/new/package.json': { name: 'new' }, 'p/new/i.js': 'call();\n' };
    const { findings } = await run(workspace.commit().write(added));
    expect(findings).toMatchObject([
      {
        rule: 'unmeasured',
        file: 'p/new/i.js',
        failing: true,
        message: expect.stringContaining('gate.exclude'),
      },
    ]);
  });
});

describe("Vitest's own coverage settings", () => {
  it('hide no new file that they include', async () => {
    const workspace = createWorkspace({
      'package.json': { workspaces: ['p/*'] },
      'p/a/package.json': { name: 'a', type: 'module', scripts: { test: 'vitest' } },
      'p/a/vitest.config.js': `export default { test: { globals: true, coverage: { include: ['p/a/src/**'] } } };`,
      'p/a/src/a.js': 'export const a = 1;\n',
      'p/a/src/a.test.js': "import { a } from './a.js';\nit('is', () => expect(a).toBe(1));\n",
    });
    workspace.withTools().configure({ toolAdapters: { coverage: { failOn: 'uncovered' } } });
    const report = await run(workspace.commit().write({ 'p/a/src/fresh.js': 'fresh();\n' }));
    expect(failuresOf(report)).toEqual(['uncovered p/a/src/fresh.js:1']);
  });
});
