import { once } from 'node:events';
import { symlinkSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { createWorkspace } from '@codedecay/testing';
import { scenario } from '../lab/scenario.mjs';

const MIB = 1024 * 1024;
const CONFIG = '.codedecay/config.yml';
const reading = { toolAdapters: { coverage: { reportPaths: 'report' } } };
const scanning = { customAdapters: { scan: { command: 'cp saved report', reportPath: 'report' } } };
const cobertura = (inside, doctype = '') =>
  `<?xml version="1.0"?>${doctype}<coverage line-rate="1">${inside}</coverage>`;
const measuring = (file) =>
  `<packages><package><classes><class filename="${file}"><lines><line number="1" hits="1"/></lines></class></classes></package></packages>`;
const doubling = (count, declare) => Array.from({ length: count }, (_, at) => declare(at + 1, at)).join('\n');

scenario('input past a limit', ['turbo'], (context) => {
  /** The caps are on the heap and on CPU time, so that a busy machine changes nothing. */
  const runCapped = (workspace) =>
    context.sandbox.run(`ulimit -t 20; codedecay execute --format json --cwd ${workspace.root}`, {
      NODE_OPTIONS: '--max-old-space-size=256',
    });
  const workspaceWith = (config, files) =>
    createWorkspace({ 'x.js': 'one();\n' }).configure(config).write(files);
  const sparse = (size, files) => (workspace) =>
    truncateSync(workspace.write(files).path(Object.keys(files)[0]), size);

  it.each([
    ['a config of 2 GiB', {}, sparse(2048 * MIB, { [CONFIG]: '' }), 2, 'at most 1048576 bytes'],
    [
      'aliases that double',
      {},
      { [CONFIG]: `k0: &a0 [1]\n${doubling(60, (at, last) => `k${at}: &a${at} [*a${last}, *a${last}]`)}` },
      2,
      'aliases',
    ],
    [
      'a config nested 100,000 deep',
      {},
      { [CONFIG]: `llm: ${'['.repeat(100_000)}${']'.repeat(100_000)}` },
      2,
      'nest deeper',
    ],
    ['a report of 2 GiB', reading, sparse(2048 * MIB, { report: 'SF:x.js\n' }), 1, 'over the limit'],
    ['a report that is one line of 300 MiB', reading, sparse(300 * MIB, { report: 'SF:x.js\n' }), 1, 'limit'],
    [
      'a line number in the billions',
      reading,
      { report: 'SF:x.js\nDA:4000000000,1\nend_of_record\n' },
      1,
      'not a line number',
    ],
    [
      'many files with a line number at the limit',
      reading,
      { report: 'SF:x.js\nDA:1000000,1\nend_of_record\n'.repeat(5000) },
      1,
      'limit',
    ],
    [
      'statements that each span a million lines',
      reading,
      {
        report: {
          'x.js': {
            path: 'x.js',
            statementMap: { ...Array(5000).fill({ start: { line: 1 }, end: { line: 1_000_000 } }) },
          },
        },
      },
      1,
      'limit',
    ],
    [
      'a Go block of a billion lines',
      reading,
      { report: 'mode: set\nx.js:1.1,1000000000.1 1 1\n' },
      1,
      'not part of a Go',
    ],
    ['XML nested 1,000,000 deep', reading, { report: cobertura('<a>'.repeat(1_000_000)) }, 1, 'nest deeper'],
    [
      'entities that double',
      reading,
      {
        report: cobertura(
          '&e40;',
          `<!DOCTYPE coverage [<!ENTITY e0 "x">${doubling(40, (at, last) => `<!ENTITY e${at} "&e${last};&e${last};">`)}]>`,
        ),
      },
      1,
      'undefined entity',
    ],
    [
      'JSON nested 1,000,000 deep',
      scanning,
      { saved: `{"version":"2.1.0","runs":${'['.repeat(1_000_000)}${']'.repeat(1_000_000)}}` },
      1,
      'nest deeper',
    ],
    [
      '400 MB of output',
      { commands: { test: 'yes | head -c 400000000; false' } },
      {},
      1,
      '[earlier output cut]',
    ],
  ])('refuses %s', async (_, config, files, expectedExit, message) => {
    const workspace = workspaceWith(config, {});
    if (typeof files === 'function') files(workspace);
    else workspace.write(files);
    const { exitCode, output } = await runCapped(workspace);
    expect({ exitCode, output: output.includes(message) ? message : output.slice(-1500) }).toEqual({
      exitCode: expectedExit,
      output: message,
    });
    expect(/failed unexpectedly|check could not finish|call stack/.exec(output)?.[0]).toBeUndefined();
  });

  it('fetches no DTD', async () => {
    const requests = [];
    const server = createServer((request, response) => response.end(void requests.push(request.url))).listen(
      0,
      '127.0.0.1',
    );
    await once(server, 'listening');
    const doctype = `<!DOCTYPE coverage SYSTEM "http://127.0.0.1:${server.address().port}/coverage.dtd">`;
    const { exitCode } = await runCapped(
      workspaceWith(reading, { report: cobertura(measuring('x.js'), doctype) }),
    );
    server.close();
    expect([exitCode, requests]).toEqual([0, []]);
  });

  it('shows nothing of a file outside the workspace, whatever path a report gives', async () => {
    const outside = createWorkspace({ 'private.js': 'keptOutside();\n' });
    const paths = [
      outside.path('private.js'),
      `../${outside.root.split('/').at(-1)}/private.js`,
      'link.js',
      'linked/private.js',
    ];
    const results = paths.map((uri) => ({
      ruleId: 'rule',
      level: 'error',
      message: { text: 'Found.' },
      locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: 1 } } }],
    }));
    const workspace = workspaceWith(
      { ...reading, customAdapters: { scan: { command: 'cp saved scan.sarif', reportPath: 'scan.sarif' } } },
      {
        saved: { version: '2.1.0', runs: [{ tool: { driver: { name: 'scan' } }, results }] },
        report: paths.map((path) => `SF:${path}\nDA:1,0\nend_of_record\n`).join(''),
      },
    );
    symlinkSync(outside.path('private.js'), workspace.path('link.js'));
    symlinkSync(outside.root, workspace.path('linked'));
    const { stdout, output } = await runCapped(workspace);
    expect(JSON.parse(stdout).toolAdapters.map(({ status }) => status)).toEqual(['failed', 'error']);
    expect(output + workspace.read('.codedecay/local/report/report.html')).not.toContain('keptOutside');
  });
});
