import { utimesSync } from 'node:fs';
import { createWorkspace, entryOf, failuresOf } from '@codedecay/testing';

const result = (uri, startLine, level = 'error') => ({
  ruleId: 'no-eval',
  level,
  message: { text: 'No eval.' },
  locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine } } }],
});
const sarif = (results, more = {}) =>
  JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'Lint' } }, results, ...more }] });
const junit = (cases) => `<testsuite>${cases}</testsuite>`;

/** A project whose tool copies `report` to its place. Line 2 of its source is changed. */
function shop(report, settings = {}, config = {}) {
  return createWorkspace({
    'package.json': { workspaces: ['libs/*'] },
    'libs/shop/package.json': { name: 'shop' },
    'libs/shop/a.js': 'old();\n',
    'libs/shop/recorded': report,
    'libs/other/package.json': { name: 'other' },
  })
    .configure({
      projects: {
        shop: { customAdapters: { lint: { command: 'cp recorded out', reportPath: 'out', ...settings } } },
      },
      ...config,
    })
    .commit()
    .write({ 'libs/shop/a.js': 'old();\nfresh();\n', 'libs/other/b.js': 'fresh();\n' });
}
const run = (workspace) => workspace.execute({ base: 'main' });
const EXITS_1 = { command: 'cp recorded out && exit 1' };

describe('a custom adapter', () => {
  it("fails on its own project's changed lines, and is not broken by the exit code", async () => {
    const report = await run(
      shop(sarif([result('a.js', 1), result('a.js', 2), result('../other/b.js', 1)]), EXITS_1),
    );
    expect(failuresOf(report)).toEqual(['no-eval libs/shop/a.js:2']);
    expect(entryOf(report, 'lint')).toMatchObject({ status: 'failed', failure: { mode: 'tool-finding' } });
  });

  it.each([
    ['an old finding', [result('a.js', 1)], EXITS_1, 'passed'],
    ['a warning', [result('a.js', 2, 'warning')], EXITS_1, 'passed'],
    ['a warning at its threshold', [result('a.js', 2, 'warning')], { failOnSeverity: 'medium' }, 'failed'],
    ['a finding that cannot be placed', [result('gone.js', 1)], {}, 'failed'],
    ['no finding', [], {}, 'passed'],
  ])('with %s', async (_, results, settings, status) => {
    expect(entryOf(await run(shop(sarif(results), settings)), 'lint').status).toBe(status);
  });

  it('reads the JUnit XML in a folder, and nothing else there', async () => {
    const command = `mkdir out && cp recorded out/TEST-a.xml && echo log > out/a.txt && echo '<summary/>' > out/b.xml && echo {} > out/c.json && exit 1`;
    const report = await run(
      shop(junit('<testcase name="adds" file="a.js" line="1"><failure/></testcase>'), { command }),
    );
    expect(failuresOf(report)).toEqual(['failed-test libs/shop/a.js:1']);
  });

  it('only reads without a command, but not a report from before the change', async () => {
    const workspace = shop('', { command: undefined }, { safety: { allowCommands: false } }).write({
      'libs/shop/out': junit('<testcase/>'),
    });
    expect(entryOf(await run(workspace), 'lint').status).toBe('passed');
    utimesSync(workspace.path('libs/shop/out'), 1, 1);
    expect(entryOf(await run(workspace), 'lint')).toMatchObject({
      status: 'error',
      summary: expect.stringContaining('is older than'),
    });
  });

  it('runs no command while commands are off', async () => {
    const workspace = shop(sarif([]), {}, { safety: { allowCommands: false } });
    expect(entryOf(await run(workspace), 'lint').status).toBe('skipped');
    expect(workspace.has('libs/shop/out')).toBe(false);
  });

  it.each([
    ['is missing', sarif([]), { command: 'no-such-linter' }, 'error', 'A program is missing'],
    ['crashes', sarif([]), { command: 'exit 2' }, 'error', 'exited with code 2'],
    ['exits non-zero for no finding', sarif([]), EXITS_1, 'failed', 'exited with code 1'],
    ['times out', sarif([]), { command: 'sleep 30', timeoutMs: 200 }, 'timed_out', ''],
    [
      'does not finish',
      sarif([], { invocations: [{ executionSuccessful: false }] }),
      {},
      'error',
      'did not finish',
    ],
    ['writes no run', '{"runs":[]}', {}, 'error', 'Nothing was checked'],
    ['skips every test', junit('<testcase><skipped/></testcase>'), {}, 'error', 'Nothing was checked'],
    ['cuts its SARIF off', sarif([]).slice(0, -3), {}, 'error', 'cut off'],
    ['cuts its XML off', '<testsuite><testcase/>', {}, 'error', 'cut off'],
    ['writes another format', '<checkstyle/>', {}, 'error', 'neither SARIF nor JUnit XML'],
    [
      'leaves an earlier report',
      sarif([]),
      { command: 'true', reportPath: 'recorded' },
      'error',
      'left from an earlier run',
    ],
  ])('is no pass when the tool %s', async (_, report, settings, status, message) => {
    expect(entryOf(await run(shop(report, settings)), 'lint')).toMatchObject({
      status,
      summary: expect.stringContaining(message),
    });
  });
});
