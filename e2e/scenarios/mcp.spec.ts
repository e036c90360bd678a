import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { leftoversIn } from '../lab/leftovers.mjs';
import { scenario, startOver } from '../lab/scenario.mjs';
import { COVERAGE_ONLY, shippingIn, TESTS } from '../lab/shipping.mjs';
import maven from '../real-adapters/scenarios/maven.mjs';

const withMaven =
  process.env.LAB_MAVEN === 'true' && execSync('command -v mvn || true', { env: process.env }).length > 0;

scenario('the MCP server', ['turbo', 'jest'], (context) => {
  const shipping = shippingIn(context.jest, context.extension);
  const request = { scope: { paths: [shipping.source] }, test_paths: [shipping.spec] };
  const clients = [];
  afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));

  async function connect() {
    const { root, env } = context.sandbox;
    const client = new Client({ name: 'lab', version: '1.0.0' });
    clients.push(client);
    await client.connect(
      new StdioClientTransport({
        command: `${root}/node_modules/.bin/codedecay`,
        args: ['mcp', '--repo', root],
        env,
      }),
    );
    const call = async (name, input = {}) =>
      (await client.callTool({ name, arguments: input })).structuredContent;
    async function finish(name, input) {
      let job = await call(name, input);
      while (job.state === 'running') job = await call('get_job_status', { job_id: job.job_id });
      return job;
    }
    return { client, call, finish };
  }

  it('locks, verifies a refactoring after a restart, and catches a regression', async () => {
    const sandbox = await startOver(context.sandbox, {
      config: COVERAGE_ONLY,
      files: shipping.files(TESTS.paid, TESTS.free),
    });
    const first = await connect();
    const locked = await first.finish('lock_behavior', request);
    expect(locked).toMatchObject({
      ready_to_edit: true,
      result: { tests_passed: 2, dependent_projects: [context.dependent.name] },
    });
    await first.client.close();

    const { finish } = await connect();
    const baseline = { baseline_id: locked.result.baseline_id };
    sandbox.edit(shipping.source, 'total * 0.1', 'total / 10');
    expect(await finish('verify_behavior', baseline)).toMatchObject({ state: 'completed', verified: true });
    sandbox.edit(shipping.source, '>=', '>');
    expect(await finish('verify_behavior', baseline)).toMatchObject({ state: 'failed', verified: false });
    expect(await sandbox.run(`codedecay verify ${baseline.baseline_id}`)).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('is free from 50 euros'),
    });
    expect(
      (
        await sandbox
          .edit(shipping.source, '>', '>=')
          .must(`codedecay lock --path ${shipping.source} --test-path ${shipping.spec}`)
      ).stdout,
    ).toContain('Ready to edit');
  });

  it('sends progress, so that a client with a short timeout waits for a long check', async () => {
    await startOver(context.sandbox, { config: { commands: { test: 'sleep 6' } } });
    const { client } = await connect();
    const options = { timeout: 5000, resetTimeoutOnProgress: true, onprogress() {} };
    const { structuredContent } = await client.callTool(
      { name: 'execute_configured_checks', arguments: { confirmExecution: true } },
      options,
    );
    expect(structuredContent.summary.status).toBe('passed');
  });

  it('describes its tools, plans without confirmation, and stays in its checkout', async () => {
    await startOver(context.sandbox, { config: { commands: { test: 'echo ran' } } });
    const { client, call } = await connect();
    const { tools } = await client.listTools();
    expect(
      Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])),
    ).toEqual({
      lock_behavior: false,
      get_job_status: true,
      verify_behavior: false,
      cancel_job: false,
      check_change: false,
      recheck_gap: false,
      doctor: true,
      execute_configured_checks: false,
    });
    expect(client.getInstructions()).toContain('Never lock again to bless a regression');
    expect(await call('execute_configured_checks')).toMatchObject({
      executed: false,
      summary: { status: 'not_confirmed' },
      plan: { configuredChecks: [{ command: 'echo ran' }] },
    });
    expect(await call('execute_configured_checks', { confirmExecution: true })).toMatchObject({
      mode: 'mcp-execute',
      executed: true,
      results: [{ stdout: 'ran\n' }],
    });
    expect((await call('doctor')).projects.length).toBeGreaterThan(3);
    expect((await call('doctor', { cwd: '..' })).error).toContain('lies outside');
  });

  it('lets one of two servers work, and ends its processes on a cancel or a closed connection', async () => {
    const sandbox = await startOver(context.sandbox, {
      config: { commands: { test: 'touch "$LAB_TRACE.up"; sleep 600 & wait' } },
      files: shipping.files(TESTS.paid),
    });
    const [first, second] = [await connect(), await connect()];
    const { job_id } = await first.call('lock_behavior', request);
    while (!existsSync(`${sandbox.traceFile}.up`)) await delay(100);
    expect(await second.finish('lock_behavior', request)).toMatchObject({ state: 'blocked' });
    await first.call('cancel_job', { job_id });
    expect((await first.call('get_job_status', { job_id })).state).toBe('cancelled');
    expect(await leftoversIn(sandbox.root)).toEqual([]);

    const running = await second.call('lock_behavior', request);
    expect((await second.call('get_job_status', { job_id: running.job_id, wait_seconds: 2 })).state).toBe(
      'running',
    );
    await second.client.close();
    expect([await leftoversIn(sandbox.root), sandbox.git('status', '--short')]).toEqual([[], '']);
  });

  (withMaven ? it : it.skip)(
    `does the same on Maven with JUnit and JaCoCo${withMaven ? '' : ' (skipped: set LAB_MAVEN=true, with mvn on the PATH)'}`,
    async () => {
      const { coverage } = maven.config.projects.shipping.toolAdapters;
      const sandbox = await startOver(context.sandbox, {
        files: { ...maven.base, ...maven.weak, 'packages/shipping/package.json': { name: 'shipping' } },
      });
      await sandbox.configure({ projects: { shipping: { toolAdapters: { coverage } } } });
      const [source] = Object.keys(maven.weak);
      const { finish } = await connect();
      const lock = () =>
        finish('lock_behavior', {
          scope: { classes: ['shop.Shipping'] },
          test_paths: ['packages/shipping/src/test'],
        });
      expect(await lock()).toMatchObject({
        state: 'blocked',
        result: { coverage: { uncovered: [{ file: source, lines: [10] }] } },
      });

      sandbox.write(maven.strong);
      const { baseline_id } = (await lock()).result;
      const verifyAfter = (file, from, to) =>
        sandbox.edit(file, from, to) && finish('verify_behavior', { baseline_id });
      expect(await verifyAfter(source, 'fee * 2', 'fee + fee')).toMatchObject({
        verified: true,
        result: { tests_passed: 1 },
      });
      expect(await verifyAfter(source, 'fee - 1', 'fee - 2')).toMatchObject({
        verified: false,
        evidence: [{ exit_code: 1 }],
      });
      const ignoreFailures = '<properties><maven.test.failure.ignore>true</maven.test.failure.ignore>';
      expect(await verifyAfter('packages/shipping/pom.xml', '<properties>', ignoreFailures)).toMatchObject({
        verified: false,
        evidence: [{ exit_code: 0 }],
      });
    },
  );
});
