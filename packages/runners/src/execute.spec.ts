import { readdirSync } from 'node:fs';
import { createWorkspace, entryOf, failuresOf } from '@codedecay/testing';

const logs = (name) => `echo ${name} >> "$(git rev-parse --git-dir)/log"`;

function monorepo(config) {
  return createWorkspace({
    'package.json': { workspaces: ['*'] },
    'app/package.json': {
      name: 'app',
      dependencies: { lib: '*' },
      scripts: { serve: 'touch ../.git/up; sleep 600' },
    },
    'lib/package.json': { name: 'lib', scripts: { build: `${logs('build')}; test ! -f broken` } },
    'other/package.json': { name: 'other' },
  })
    .configure(config)
    .commit();
}
const everywhere = (settings = {}) => ({
  projects: { '*': { commands: { test: logs('${PWD##*/}'), ...settings } } },
});
const logOf = (workspace) => workspace.read('.git/log').trim().split('\n');

describe('a run without a task runner', () => {
  it('runs the changed project and its dependents in their own folders, after their prerequisites', async () => {
    const workspace = monorepo(everywhere({ dependsOn: '^build' })).write({ 'lib/notes.txt': '' });
    const report = await workspace.execute({ base: 'main' });
    expect([logOf(workspace)[0], ...logOf(workspace).slice(1).sort()]).toEqual(['build', 'app', 'lib']);
    expect(report.projects.map(({ name, status }) => `${name} ${status}`)).toEqual([
      'app passed',
      'lib passed',
      'other not_run',
      'codedecay skipped',
    ]);
  });

  it('makes an error of a check whose prerequisite failed or does not exist', async () => {
    const report = await monorepo(everywhere({ dependsOn: '^build' }))
      .write({ 'lib/broken': '' })
      .execute({ base: 'main' });
    expect(report.results.map(({ project, status }) => `${project} ${status}`)).toEqual([
      'app error',
      'lib passed',
    ]);
    expect(report.gaps[0].message).toContain('Its prerequisite lib:build failed.');
    await expect(monorepo(everywhere({ dependsOn: 'bild' })).execute()).rejects.toThrow(
      'needs the target "bild"',
    );
  });

  it('builds nothing for a project that has no test, and so does not fail with that build', async () => {
    const workspace = createWorkspace({
      'package.json': { workspaces: ['lib', 'demo'], scripts: { test: 'vitest run' } },
      'lib/package.json': { name: 'lib', main: 'dist/index.js', scripts: { build: 'exit 1' } },
      'demo/package.json': { name: 'demo', dependencies: { lib: '*' } },
    })
      .withTools()
      .configure({ toolAdapters: { coverage: true } })
      .commit();
    const coverageOf = async () =>
      (await workspace.execute({ base: 'main' })).toolAdapters.find(
        ({ project, kind }) => project === 'demo' && kind === 'coverage',
      );
    workspace.write({ 'demo/notes.txt': '' });
    expect(await coverageOf()).toMatchObject({ status: 'skipped', summary: 'It has no test files.' });
    workspace.write({ 'demo/a.test.js': '' });
    expect((await coverageOf()).summary).toContain('Its prerequisite lib:build failed.');
  });

  it('keeps a server target up while its check runs', async () => {
    const probes = [
      { name: 'Up?', command: 'until test -f ../.git/up; do sleep 0.1; done', dependsOn: 'serve' },
    ];
    expect((await monorepo({ projects: { app: { probes } } }).execute()).results).toMatchObject([
      { id: 'probe-up', status: 'passed' },
    ]);
  });

  it('runs every command in order whatever the others did, and gives each its own status', async () => {
    const probes = [{ name: '!!', command: 'sleep 60', timeoutMs: 100 }];
    const report = await monorepo({
      commands: { start: 'git push', build: 'echo built', test: ['exit 3', 'no-such-program'] },
      probes,
    }).execute();
    expect(report.results.map(({ id, status, exitCode }) => [id, status, exitCode])).toEqual([
      ['test-1', 'failed', 3],
      ['test-2', 'failed', 127],
      ['build-1', 'passed', 0],
      ['start-1', 'blocked', undefined],
      ['probe-1', 'timed_out', undefined],
    ]);
    expect(report.summary).toMatchObject({
      status: 'timed_out',
      total: 5,
      passed: 1,
      failed: 2,
      blocked: 1,
      timedOut: 1,
    });
  });

  it('stores no secret anywhere', async () => {
    process.env.LAB_API_TOKEN = 'an-unusual-secret-value';
    const workspace = monorepo({
      commands: { test: 'echo $LAB_API_TOKEN; false', env: 'LAB_API_TOKEN' },
      report: { formats: ['markdown', 'html', 'sarif', 'junit', 'gitlab'] },
    });
    await workspace.write({ 'lib/leak.js': 'send("an-unusual-secret-value");\n' }).execute({ base: 'main' });
    const stored = readdirSync(workspace.path('.codedecay/local'), { recursive: true }).filter(
      (file) => /\.\w+$/.test(file) && !file.endsWith('.commands'),
    );
    expect(stored.length).toBeGreaterThan(10);
    expect(
      stored.filter((file) => workspace.read(`.codedecay/local/${file}`).includes('unusual-secret')),
    ).toEqual([]);
  });

  it('shows no secret that a failing prerequisite prints, even in two pieces', async () => {
    process.env.LAB_API_TOKEN = 'an-unusual-secret-value';
    const build = "printf 'got an-unusual-'; sleep 0.2; printf 'secret-value.'; exit 1";
    let shown = '';
    await monorepo({ projects: { app: { commands: { test: 'true', dependsOn: '^build' } } } })
      .write({ 'lib/package.json': { name: 'lib', scripts: { build } } })
      .execute({}, { output: (text) => (shown += text) });
    expect(shown).toContain('got [redacted].');
  });

  it('reports a run that could not start, and removes no earlier run for it', async () => {
    const earlier = Object.fromEntries(
      Array.from({ length: 60 }, (_, at) => [`.codedecay/local/runs/20200101T${at}/report.json`, '']),
    );
    const workspace = monorepo({ report: { keepRuns: 100 }, gate: { scope: 'some' } }).write(earlier);
    await expect(workspace.execute()).rejects.toThrow('gate.scope');
    expect(workspace.json('.codedecay/local/report/report.json').summary.status).toBe('error');
    expect(readdirSync(workspace.path('.codedecay/local/runs'))).toHaveLength(61);
  });

  it('keeps the newest runs, and lets two at once take turns', async () => {
    const workspace = monorepo({
      commands: { test: `${logs('in')}; sleep 0.3; ${logs('out')}` },
      report: { keepRuns: 2 },
    });
    const first = await workspace.execute();
    const later = await Promise.all([workspace.execute(), workspace.execute()]);
    expect(logOf(workspace)).toEqual(['in', 'out', 'in', 'out', 'in', 'out']);
    expect(readdirSync(workspace.path('.codedecay/local/runs'))).toEqual(
      later.map(({ runId }) => runId).sort(),
    );
    expect(workspace.json('.codedecay/local/report/report.json').runId).not.toBe(first.runId);
  });
});

describe('the agent', () => {
  const AGENT = `const { env } = process;
    const bundle = JSON.parse(require('fs').readFileSync(env.CODEDECAY_AGENT_BUNDLE_PATH));
    const isLocked = require('fs').existsSync('.codedecay/local/lock.json');
    console.log('touch ran', env.CODEDECAY_AGENT_BUNDLE_RELATIVE_PATH, env.CODEDECAY_AGENT_BUNDLE_FORMAT, env.CODEDECAY_AGENT_PROFILE, env.CODEDECAY_AGENT_OUTPUT_UNTRUSTED, isLocked, bundle.status);`;
  const agentProcess = { command: 'node agent.cjs', profile: 'codex', bundleFormat: 'json' };

  it("runs last and unlocked, with this run's gaps as tasks, and is never trusted", async () => {
    const workspace = monorepo({
      toolAdapters: { agentProcess, coverage: { reportPaths: 'lcov.info', failOn: 'uncovered' } },
      gate: { exclude: 'agent.cjs' },
    });
    const report = await workspace
      .write({
        'agent.cjs': AGENT,
        'lib/a.js': 'one();\n',
        'lcov.info': 'SF:lib/a.js\nDA:1,0\nend_of_record\n',
      })
      .execute({ base: 'main' });

    expect(entryOf(report, 'agent-process').evidence).toMatchObject([
      {
        kind: 'agent-suggestion',
        trusted: false,
        severity: 'low',
        summary: 'touch ran .codedecay/local/agent-process/bundle.json json codex 1 false tasks-remaining',
      },
    ]);
    expect(workspace.json('.codedecay/local/agent-process/bundle.json').tasks).toMatchObject([
      {
        file: 'lib/a.js',
        line: 1,
        sourceLines: ['one();'],
        command: expect.stringContaining('--check coverage --base main'),
      },
    ]);
    expect([failuresOf(report), workspace.has('ran')]).toEqual([['uncovered lib/a.js:1'], false]);
    expect(workspace.json('.codedecay/local/report/report.json')).toEqual(report);
  });

  it('cannot make a pass of a run that checked nothing, and has no default command', async () => {
    expect(
      (await monorepo({ toolAdapters: { agentProcess: { command: 'echo fine' } } }).execute()).summary.status,
    ).toBe('skipped');
    expect(
      entryOf(await monorepo({ toolAdapters: { agentProcess: true } }).execute(), 'agent-process'),
    ).toMatchObject({ status: 'skipped', failure: { mode: 'missing-config' } });
  });
});

it("starts no dependent's suite for a survivor where that suite's prerequisite has failed", async () => {
  const workspace = createWorkspace({
    'package.json': { workspaces: ['*'] },
    'lib/package.json': { name: 'lib', scripts: { test: 'jest' } },
    'lib/a.test.js': "test('runs', () => void require('./a').one?.());\n",
    'lib/a.js': '',
    'app/package.json': {
      name: 'app',
      dependencies: { lib: '*' },
      scripts: { test: 'jest', generate: 'false' },
    },
    'app/b.test.js': "test('marks', () => require('fs').writeFileSync(__dirname + '/ran', ''));\n",
  })
    .withTools()
    .configure({
      toolAdapters: { coverage: true, stryker: true },
      projects: { app: { toolAdapters: { coverage: { dependsOn: 'generate' } } } },
    })
    .commit()
    .write({ 'lib/a.js': 'exports.one = () => 1;\n' });
  const report = await workspace.execute({ base: 'main' });
  expect([workspace.has('app/ran'), failuresOf(report)]).toEqual([
    false,
    expect.arrayContaining([expect.stringContaining('surviving-mutant')]),
  ]);
});
