import { setTimeout as delay } from 'node:timers/promises';
import { existsSync } from 'node:fs';
import { createWorkspace, entryOf, failuresOf } from '@codedecay/testing';
import { Ajv } from 'ajv';
import { leftoversIn } from '../lab/leftovers.mjs';
import { scenario } from '../lab/scenario.mjs';

const prints = (value) => `echo '${JSON.stringify(value)}'`;
const mutant = {
  id: '1',
  mutatorName: 'BooleanLiteral',
  replacement: 'false',
  status: 'Survived',
  location: { start: { line: 1, column: 6 }, end: { line: 1, column: 10 } },
};
const match = (line) => ({
  check_id: 'no-send',
  path: 'src/index.js',
  start: { line, col: 1 },
  end: { line, col: 5 },
  extra: { message: 'Do not send.', severity: 'CRITICAL' },
});

/** Every key of CodeDecay 0.4, with stand-ins for the tools. The adapters' own tests run the real ones. */
const OLD_CONFIG = `version: 1
llm: { provider: disabled }
commands: { test: echo tested, build: [echo built], start: [] }
probes:
  - { name: Users API, command: exit 3, timeoutMs: 5000 }
toolAdapters:
  agentProcess: { command: 'head -1 "$CODEDECAY_AGENT_BUNDLE_PATH"', profile: claude-code }
  playwright: { command: 'true', timeoutMs: 9000 }
  stryker: { command: 'mkdir -p reports/mutation && cp saved/mutation.json reports/mutation' }
  schemathesis: { command: 'true', schema: openapi.yaml }
  pact: { command: npm publish }
  semgrep: { command: cat saved/semgrep.json, failOnSeverity: high }
  coverage: { reportPaths: saved, failOn: uncovered }
safety:
  allowCommands: true
  commandTimeoutMs: 60000
  capabilityPolicy: { version: 1, sandbox: best-effort, allow: [{ capability: network, hosts: example.com }] }
`;
const SOURCE = 'send(true);\n'.repeat(12);
const oldRepository = () =>
  createWorkspace({
    'codedecay.config.yml': OLD_CONFIG,
    'package.json': { name: 'old' },
    'src/index.js': SOURCE,
    'saved/mutation.json': {
      schemaVersion: '1.0',
      files: { 'src/index.js': { source: SOURCE, mutants: [mutant] } },
    },
    'saved/semgrep.json': {
      results: Array.from({ length: 12 }, (_, at) => match(at + 1)),
      errors: [],
      paths: { scanned: ['src/index.js'] },
    },
    'saved/lcov.info': 'SF:src/index.js\nDA:1,1\nDA:2,0\nend_of_record\n',
  });

scenario('the codedecay command', ['turbo'], (context) => {
  const run = (workspace, line) => context.sandbox.run(`codedecay ${line} --cwd ${workspace.root}`);
  const schema = (name) =>
    context.sandbox.json(`node_modules/@codedecay/cli/dist/schemas/${name}.schema.json`);

  it('installs no Nx', () => {
    expect(['nx', '@nx'].filter((name) => existsSync(context.sandbox.path(`node_modules/${name}`)))).toEqual(
      [],
    );
  });

  it('keeps its verdict and its report when the reader closes the pipe', async () => {
    const workspace = createWorkspace({
      'package.json': { name: 'piped' },
      'codedecay.config.yml': 'commands: { test: sleep 1 }\nsafety: { allowCommands: true }\n',
    });
    const command = `codedecay execute --cwd ${workspace.root}`;
    await context.sandbox.run(`{ ${command} 2>&1; echo $? > ${workspace.path('exit-code')}; } | true`);
    expect(workspace.read('exit-code')).toBe('0\n');
    expect(workspace.json('.codedecay/local/report/report.json').summary.status).toBe('passed');
  });

  it("runs a 0.4 config unchanged, and prints 0.4's JSON and nothing else", async () => {
    const { exitCode, stdout } = await run(oldRepository(), 'execute --format=json');
    const report = JSON.parse(stdout);
    expect([exitCode, report.summary]).toEqual([
      1,
      expect.objectContaining({ status: 'failed', total: 10, passed: 5, failed: 4, blocked: 1 }),
    ]);
    expect(report.results[2]).toMatchObject({
      id: 'probe-users-api',
      name: 'Probe: Users API',
      kind: 'probe',
      status: 'failed',
      exitCode: 3,
      findings: [],
    });
    expect(
      report.toolAdapters.map(({ kind, status, failure }) => [kind, status, failure?.mode].join(' ').trim()),
    ).toEqual([
      'playwright passed',
      'stryker failed no-evidence',
      'schemathesis passed',
      'pact blocked unsafe-command',
      'semgrep failed tool-finding',
      'coverage failed tool-finding',
      'agent-process passed',
    ]);
    expect(
      entryOf(report, 'semgrep').evidence.filter(({ file, severity }) => file && severity === 'high'),
    ).toHaveLength(12);
    expect(entryOf(report, 'coverage').evidence[2]).toMatchObject({
      id: expect.stringMatching(/^ev-[0-9a-z]{1,7}$/),
      source: { kind: 'tool', name: 'Coverage', id: 'coverage' },
      line: 2,
      artifactPath: 'saved/lcov.info',
      metadata: {
        measuredLines: 2,
        coveredLines: 1,
        uncoveredLines: 1,
        firstUncoveredLines: [2],
        sourceKinds: ['lcov'],
      },
    });
    expect(stdout).not.toContain('null');

    const ajv = new Ajv({ strict: false });
    expect([ajv.validate(schema('report'), report), ajv.errors]).toEqual([true, null]);
    expect(ajv.validate(schema('report'), { ...report, summary: {} })).toBe(false);
    expect(ajv.validate(schema('config'), { gate: { scope: 'some' } })).toBe(false);
  });

  it('lists everything for redteam and runs nothing, even with commands allowed', async () => {
    const workspace = oldRepository();
    const { exitCode } = await run(workspace, 'redteam --format json --output out/plan.json');
    const { configuredChecks, toolAdapterPlans } = workspace.json('out/plan.json');
    expect([exitCode, workspace.has('reports'), workspace.has('.codedecay')]).toEqual([0, false, false]);
    expect(configuredChecks[2]).toMatchObject({
      kind: 'probe',
      name: 'Users API',
      cwd: '.',
      timeoutMs: 5000,
      willRun: false,
      blocked: false,
    });
    expect(toolAdapterPlans.filter(({ blocked }) => blocked)).toMatchObject([
      { kind: 'pact', capabilities: ['contract-testing', 'test-execution', 'execution'] },
    ]);
    expect(JSON.parse((await run(workspace, 'config --format json')).stdout).config.gate.lost).toBe('fail');
  });

  it.each([
    ['redteam --with-checks', 'Use "codedecay execute'],
    ['redteam --fail-on high', 'Use "codedecay execute'],
    ['execute --format yaml', 'Allowed choices'],
    ['execute --shard 3/2', 'K from 1 to N'],
    ['execute --project nope', 'There is no project "nope"'],
    ['execute --runner turbo', 'no turbo.json'],
    ['report nowhere', 'no readable report'],
    ['exeggcute', 'unknown command'],
  ])('exits 2 for %s, with one message and no result', async (line, message) => {
    expect(await run(oldRepository(), line)).toMatchObject({
      exitCode: 2,
      stdout: '',
      output: expect.stringContaining(message),
    });
  });

  it('exits 2 for a folder that does not exist, and refuses to merge runs of different commits', async () => {
    expect((await run({ root: '/no/such/folder' }, 'execute')).exitCode).toBe(2);
    const workspace = createWorkspace().configure({}).commit();
    for (const shard of ['1/2', '2/2'])
      await run(
        workspace.commit(),
        `execute --shard ${shard} --format json --output .codedecay/local/${shard[0]}/report.json`,
      );
    expect((await run(workspace, 'report .codedecay/local/1 .codedecay/local/2')).output).toContain(
      'their commits differ',
    );
  });

  it('ends its tools on SIGTERM, and reports the run as no pass', async () => {
    const workspace = createWorkspace().configure({ commands: { test: 'sleep 600 & touch up; wait' } });
    const running = context.sandbox.start(`exec codedecay execute --cwd ${workspace.root}`);
    while (!workspace.has('up')) await delay(50);
    running.kill('SIGTERM');
    expect([(await running).exitCode, await leftoversIn(workspace.root)]).toEqual([1, []]);
    expect(failuresOf(workspace.json('.codedecay/local/report/report.json'))).toEqual(['test-error']);
  });

  it('loses no earlier run and writes no half report when the disk refuses more', async () => {
    const workspace = createWorkspace().configure({ commands: { test: prints('fine') } });
    await run(workspace, 'execute');
    const before = workspace.read('.codedecay/local/report/report.json');
    // The limit on a file's size lets the evidence through, and stops the HTML report.
    const refused = await context.sandbox.run(`ulimit -f 8; codedecay execute --cwd ${workspace.root}`);
    expect([refused.exitCode, refused.stdout, workspace.read('.codedecay/local/report/report.json')]).toEqual(
      [2, '', before],
    );
    expect((await run(workspace, 'execute')).exitCode).toBe(0);
  });

  it('has a typed API', async () => {
    const program = `import { createCoverageHarness, doctor, execute, UsageError, type EvidenceItem, type Report } from '@codedecay/cli';
      const cwd = ${JSON.stringify(oldRepository().root)};
      const report: Report = await execute({ cwd, checks: ['coverage'] });
      const entry = await createCoverageHarness({ reportPaths: 'saved/lcov.info', failOn: 'uncovered' }).run({ cwd });
      const evidence: EvidenceItem[] = entry.evidence;
      const refusal = await execute({ cwd, base: 'main' }).catch((error: unknown) => error instanceof UsageError);
      // @ts-expect-error The types know the values of failOn.
      void (() => createCoverageHarness({ failOn: 'all' }));
      console.log(report.summary.status, entry.status, evidence.length, doctor({ cwd }).projects[0]?.name, refusal);`;
    const { stdout } = await context.sandbox
      .write({ 'use.mts': program })
      .must('tsc use.mts --strict --module node16 --target es2022 && node use.mjs');
    expect(stdout).toBe('failed failed 3 old true');
  });
});
