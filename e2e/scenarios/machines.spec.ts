import { cpSync } from 'node:fs';
import { classesOf, failuresOf } from '@codedecay/testing';
import { startCacheServer } from '../lab/cache-server.mjs';
import { openSandbox, scenario, startOver } from '../lab/scenario.mjs';
import { COVERAGE_ONLY, shippingIn, TESTS } from '../lab/shipping.mjs';

/** What must not depend on where, or in how many parts, a run was made. */
const verdictOf = (report) => ({
  status: report.summary.status,
  projects: report.projects,
  change: report.change,
  findings: report.findings,
});

function twoMachines(context) {
  const { jest, vitest, extension } = context;
  const machines = {};
  beforeAll(async () => {
    const first = await startOver(context.sandbox, { config: COVERAGE_ONLY });
    first
      .write({
        ...shippingIn(jest, extension).files(TESTS.paid),
        ...shippingIn(vitest, extension).files(TESTS.free),
      })
      .commit();
    const second = openSandbox(context.workspace);
    // The tests read this variable, so evidence holds only where it is the same.
    second.traceFile = second.env.LAB_TRACE = first.traceFile;
    second.git('fetch', '--quiet', first.root, 'main');
    second.git('reset', '--quiet', '--hard', 'FETCH_HEAD');
    Object.assign(machines, { first, second, server: await startCacheServer() });
  });
  afterAll(async () => {
    machines.server.close();
    await machines.second.close();
  });
  return machines;
}

scenario('more than one machine', ['jest', 'vitest'], (context) => {
  const machines = twoMachines(context);

  it('shares results through a remote cache, and merges shards to the verdict of one whole run', async () => {
    const { first, second, server } = machines;
    const whole = await first.gate('HEAD~1', server.env);
    const restored = await second.gate('HEAD~1', server.env);
    expect([whole.ran.length, restored.ran, verdictOf(restored.report)]).toEqual([
      3,
      [],
      verdictOf(whole.report),
    ]);
    expect(restored.report.summary.savedMs).toBeGreaterThan(0);

    for (const [at, sandbox] of [first, second].entries()) {
      await sandbox.run(`codedecay execute --base HEAD~1 --shard ${at + 1}/2`, server.env);
      cpSync(sandbox.path('.codedecay/local/report'), first.path(`.codedecay/local/shards/${at + 1}`), {
        recursive: true,
      });
    }
    const partial = await first.run('codedecay report .codedecay/local/shards/1');
    expect([partial.exitCode, partial.output]).toEqual([
      2,
      expect.stringContaining('Shard 2 of 2 is missing'),
    ]);
    const merged = await first.run(
      first.isNx
        ? 'nx run codedecay:codedecay-report --runs=.codedecay/local/shards/1,.codedecay/local/shards/2'
        : 'codedecay report .codedecay/local/shards/*',
    );
    expect([
      merged.exitCode,
      classesOf(merged.report),
      merged.report.projects,
      merged.report.findings.map(({ fingerprint }) => fingerprint),
    ]).toEqual([
      1,
      classesOf(whole.report),
      whole.report.projects,
      whole.report.findings.map(({ fingerprint }) => fingerprint),
    ]);
  });
});

scenario('Nx Agents', ['nx', 'jest', 'vitest'], (context) => {
  const machines = twoMachines(context);

  it('collects in a wholly cacheable graph with no hook, so that the gate elsewhere starts no tool', async () => {
    const { first, second, server } = machines;
    const env = { ...server.env, NX_CODEDECAY_DISTRIBUTED: 'true', NX_BASE: 'HEAD~1', NX_DAEMON: 'false' };
    const { tasks } = JSON.parse(
      (await first.must('nx affected -t codedecay-collect --graph=stdout', env)).stdout,
    ).tasks;
    expect(Object.values(tasks).filter(({ cache }) => !cache)).toEqual([]);

    const withoutHooks =
      first.read('node_modules/@codedecay/nx/dist/plugin.js') +
      '\nmodule.exports = { name: module.exports.name, createNodes: module.exports.createNodes, createNodesV2: module.exports.createNodes };';
    await first
      .write({ 'node_modules/@codedecay/nx/dist/plugin.js': withoutHooks })
      .must('nx affected -t codedecay-collect', env);
    const gate = await second.gate('HEAD~1', server.env);
    expect([gate.ran, failuresOf(gate.report).length]).toEqual([[], 2]);
  });
});

scenario('plain turbo run', ['turbo', 'jest'], (context) => {
  it('is a gate with its base from TURBO_SCM_BASE, which fails when a package lacks its scripts', async () => {
    const { jest, extension } = context;
    const shipping = shippingIn(jest, extension);
    const sandbox = (await startOver(context.sandbox, { config: COVERAGE_ONLY })).write(
      shipping.files(TESTS.paid),
    );
    const run = () =>
      sandbox.run('turbo run codedecay-execute --affected --continue=always', { TURBO_SCM_BASE: 'main' });
    const weak = await run();
    expect([weak.exitCode, weak.output]).toEqual([1, expect.stringContaining(`${shipping.source}:4`)]);
    expect(await sandbox.gate()).toMatchObject({ exitCode: 1, ran: [] });

    sandbox.write(shipping.files(TESTS.paid, TESTS.free));
    expect((await run()).exitCode).toBe(0);
    sandbox.edit(`${jest.root}/package.json`, '"codedecay-coverage"', '"gone"');
    const { exitCode, output } = await run();
    expect([exitCode > 0, output]).toEqual([true, expect.stringContaining('codedecay init')]);
  });

  it('runs, under --affected, the tests of a package that reaches the changed one only by a path', async () => {
    const { jest, vitest } = context;
    const sandbox = (await startOver(context.sandbox, { config: COVERAGE_ONLY }))
      .write({
        [`${jest.root}/src/limit.js`]: 'export const limit = 5;\n',
        [`${vitest.root}/src/limit.test.js`]: `import { limit } from '../../../${jest.root}/src/limit.js';\nit('is five', () => expect(limit).toBe(5));\n`,
      })
      .commit()
      .write({
        [`${jest.root}/src/limit.js`]: 'export const limit = 6;\n',
        [`${jest.root}/src/limit.test.js`]:
          "import { limit } from './limit.js';\nit('is six', () => expect(limit).toBe(6));\n",
      });
    const { exitCode, output } = await sandbox.run(
      'turbo run codedecay-execute --affected --continue=always',
      {
        TURBO_SCM_BASE: 'HEAD',
      },
    );
    expect([exitCode, output]).toEqual([1, expect.stringContaining('is five')]);
  });

  it('runs, under --affected, the tests that read a changed root file, after the task that they need', async () => {
    const { name, root } = context.vitest;
    const sandbox = (await startOver(context.sandbox, { config: COVERAGE_ONLY }))
      .edit(`${root}/package.json`, '"scripts": {', '"scripts": { "stamp": "echo 7 > stamp.txt",')
      .edit('turbo.json', '"tasks": {', '"tasks": { "stamp": { "cache": false },')
      .append('.gitignore', 'stamp.txt\n')
      .write({
        'limits.json': { most: 5 },
        [`${root}/src/limit.test.js`]: `import { readFileSync } from 'node:fs';
import limits from '../../../limits.json';
it('is small', () => expect(limits.most).toBeLessThan(Number(readFileSync('stamp.txt'))));
`,
      });
    const projects = { [name]: { toolAdapters: { coverage: { dependsOn: ['stamp'] } } } };
    (await sandbox.configure({ ...COVERAGE_ONLY, projects })).commit();
    const runWith = (most) =>
      sandbox
        .write({ 'limits.json': { most } })
        .run('turbo run codedecay-execute --affected --continue=always', { TURBO_SCM_BASE: 'HEAD' });
    expect(await runWith(6)).toMatchObject({ exitCode: 0, output: expect.stringContaining('passed') });
    const { exitCode, output } = await runWith(7);
    expect([exitCode, output]).toEqual([1, expect.stringContaining('is small')]);
  });
});
