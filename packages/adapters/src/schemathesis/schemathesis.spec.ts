import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Folder, isOnPath } from '@codedecay/core';
import { createWorkspace, entryOf, failuresOf } from '@codedecay/testing';
import { schemathesis } from '.';

const recorded = (name) =>
  readFileSync(join(import.meta.dirname, '../formats/fixtures/schemathesis', name), 'utf8');
/** The report's path is the last argument. */
const WRITE = 'for report; do :; done; cp recorded "$report"';
const FAILURES = [
  'response-violates-schema openapi.yaml:5',
  'server-error openapi.yaml:22',
  'undocumented-status-code openapi.yaml:22',
];

async function listen(statusOf = () => 404) {
  const server = createServer((_, response) => response.writeHead(statusOf()).end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => once(server.close(), 'close'),
  };
}

let api;
beforeAll(async () => (api = await listen()));
afterAll(() => api.close());

/** A project whose `st` is a shell script. */
function items(script, report, entry = {}) {
  return createWorkspace({
    '.gitignore': 'node_modules\n',
    'package.json': { name: 'items' },
    'openapi.yaml': recorded('openapi.yaml'),
    recorded: recorded(report),
    'node_modules/.bin/st': `#!/bin/sh\n[ "$1" = --version ] && echo 'st, version 4.32.5' && exit\n${script}\n`,
  })
    .configure({ toolAdapters: { schemathesis: { baseUrl: api.url, ...entry } } })
    .commit();
}
const entryIn = async (workspace) => entryOf(await workspace.execute(), 'schemathesis');

describe('the default command', () => {
  it('locates each failed check in a schema that did not change, and leaves nothing behind', async () => {
    const workspace = items(`mkdir .schemathesis; ${WRITE}; exit 1`, 'failures.xml').write({
      'server.js': 'serve();\n',
    });
    const report = await workspace.execute({ base: 'main' });

    expect(failuresOf(report).sort()).toEqual(FAILURES);
    expect(report.findings.find(({ rule }) => rule === 'server-error')).toMatchObject({
      message: 'GET /items/{id}: Server error',
      detail: expect.stringMatching(/^Reproduce with:\ncurl -X GET \S+\/items\/made-/),
    });
    expect(entryOf(report, 'schemathesis')).toMatchObject({
      command: expect.stringContaining(`st run openapi.yaml --url ${api.url} --seed 1 `),
      failure: { mode: 'tool-finding' },
    });
    expect(workspace.has('.schemathesis')).toBe(false);
  });

  it('puts the failure of a sequence on its last operation', async () => {
    expect(failuresOf(await items(`${WRITE}; exit 1`, 'stateful.xml').execute()).sort()).toEqual(FAILURES);
  });

  it("waits for a server that is starting, and keeps the user's own .schemathesis", async () => {
    let asked = 0;
    const starting = await listen(() => (++asked < 3 ? 503 : 200));
    const workspace = items(WRITE, 'passed.xml', { baseUrl: starting.url }).write({
      '.schemathesis/crash.json': {},
    });
    const entry = await entryIn(workspace).finally(starting.close);

    expect(entry).toMatchObject({ status: 'passed', summary: expect.stringContaining('1 operation tested') });
    expect([asked, workspace.has('.schemathesis/crash.json')]).toEqual([3, true]);
  });

  it('is an error, and no finding, when the server stays down', async () => {
    const gone = await listen();
    await gone.close();
    const report = await items(WRITE, 'passed.xml', { baseUrl: gone.url, waitMs: 300 }).execute();
    expect(failuresOf(report)).toEqual(['no-evidence']);
    expect(entryOf(report, 'schemathesis')).toMatchObject({
      status: 'error',
      summary: expect.stringMatching(/^Nothing answered/),
    });
  });

  (isOnPath('st') ? it.skip : it)(
    'is no pass when it is not installed (skipped where st is on the PATH)',
    async () => {
      expect(await entryIn(items('', 'passed.xml').write({ node_modules: null }))).toMatchObject({
        status: 'error',
        summary: expect.stringMatching(/not installed\. .*(install |https:..)schemathesis/),
      });
    },
  );

  it.each([
    ['it crashes', 'exit 1', 'passed.xml', {}, 'error', /left no report/],
    ['it times out', `${WRITE}; sleep 30`, 'passed.xml', { timeoutMs: 1500 }, 'timed_out', /did not finish/],
    ['it tests nothing', WRITE, 'skipped.xml', {}, 'error', /tested no operation/],
    ['the server goes down', `${WRITE}; exit 1`, 'down.xml', {}, 'error', /Connection failed/],
    [
      'its report is cut off',
      'for report; do :; done; head -c 200 recorded > "$report"',
      'passed.xml',
      {},
      'error',
      /Cannot read/,
    ],
    ['nothing explains its exit code', `${WRITE}; exit 1`, 'passed.xml', {}, 'failed', /exited with code 1/],
    [
      'the schema does not load',
      'echo " Schema Loading Error"; exit 2',
      'passed.xml',
      {},
      'error',
      /could not load/,
    ],
    [
      'the schema is not there',
      WRITE,
      'passed.xml',
      { schema: 'api.yaml' },
      'error',
      /no schema at api.yaml/,
    ],
    ['baseUrl is no URL', WRITE, 'passed.xml', { baseUrl: 'the api' }, 'error', /starts with http/],
  ])('is no pass when %s', async (_, script, report, entry, status, summary) => {
    expect(await entryIn(items(script, report, entry))).toMatchObject({
      status,
      summary: expect.stringMatching(summary),
    });
  });

  it('is no pass when only an earlier report is there', async () => {
    const workspace = items('true', 'passed.xml').write({
      'schemathesis-report/junit.xml': recorded('passed.xml'),
    });
    expect((await entryIn(workspace)).status).toBe('error');
  });
});

describe("a user's own command", () => {
  const command = 'st run openapi.yaml';

  it('is read from what it prints', async () => {
    expect(
      failuresOf(await items('cat recorded; exit 1', 'failures.txt', { command }).execute()).sort(),
    ).toEqual(FAILURES);
  });

  it('passes on its exit code alone, and says so', async () => {
    const report = await items('true', 'passed.xml', { command }).execute();
    expect(report.summary.status).toBe('passed');
    expect(report.findings).toMatchObject([
      { message: expect.stringContaining('Only the exit code was seen') },
    ]);
  });

  it.each([
    ['exit 1', 'failed'],
    ['cat recorded', 'error'],
    ['head -5 recorded', 'error'],
    ['echo Empty test suite', 'error'],
  ])('is no pass as %s', async (script, status) => {
    expect((await entryIn(items(script, 'skipped.txt', { command }))).status).toBe(status);
  });
});

describe('detection', () => {
  const folderOf = (files) => new Folder(createWorkspace(files).root);
  const detect = (files) => schemathesis.detect!(folderOf(files));

  it('recommends it for a schema, with the target that serves the API', () => {
    expect(
      detect({ 'package.json': { scripts: { serve: 'node .' } }, 'src/schema.graphql': '' }),
    ).toMatchObject({
      state: 'recommended',
      priority: 'high',
      settings: {
        schema: 'src/schema.graphql',
        baseUrl: expect.stringMatching(/\/graphql$/),
        dependsOn: ['serve'],
      },
      signals: [{ kind: 'api-schema', value: 'graphql', source: 'src/schema.graphql' }],
    });
  });

  it('is ready only where the project has set it up', () => {
    const files = { 'docs/openapi.json': '', 'node_modules/.bin/st': '' };
    expect([detect(files)?.state, detect({ ...files, 'schemathesis.toml': '' })?.state]).toEqual([
      'recommended',
      'ready',
    ]);
  });

  it('knows a server framework by its dependency, never by a folder', () => {
    expect(detect({ 'package.json': {}, 'app/page.js': '' })).toBeUndefined();
    const detection = detect({ 'package.json': { dependencies: { fastify: '5' } } });
    expect([detection?.priority, detection?.settings]).toEqual(['medium', undefined]);
  });

  it('plans a check that is not cached, and has the ports to itself', () => {
    const context = {
      folder: folderOf({}),
      settings: { baseUrl: api.url },
      allowCommands: true,
      targets: {},
    };
    expect(schemathesis.plan(context)).toMatchObject({ cache: false, usesPort: true });
  });
});
