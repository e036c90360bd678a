import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Folder } from '@codedecay/core';
import { createWorkspace, entryOf, failuresOf } from '@codedecay/testing';
import { playwright } from '.';

const recorded = (name) =>
  readFileSync(join(import.meta.dirname, `../formats/fixtures/playwright/${name}.json`), 'utf8');
const INSTALLED = { 'node_modules/@playwright/test/package.json': { version: '1.66.1' } };
const WRITE = 'cp recorded.json "$PLAYWRIGHT_JSON_OUTPUT_FILE"';

function withOnly(status) {
  const report = JSON.parse(recorded('outcomes'));
  const [suite] = report.suites;
  const specs = suite.specs.filter(({ tests }) => tests[0].status === status);
  return { ...report, suites: [{ ...suite, specs, suites: [] }] };
}

/** A project whose `playwright` is a shell script. */
function shop(script, files = {}, entry: unknown = true) {
  return createWorkspace({
    '.gitignore': 'node_modules\n',
    'package.json': { name: 'shop' },
    'playwright.config.js': 'module.exports = {};',
    'e2e/shop.spec.js': '',
    'recorded.json': withOnly('expected'),
    ...INSTALLED,
    'node_modules/.bin/playwright': `#!/bin/sh\n${script}\n`,
    ...files,
  })
    .configure({ toolAdapters: { playwright: entry } })
    .commit();
}
const entryIn = async (workspace) => entryOf(await workspace.execute(), 'playwright');

describe('the default command', () => {
  it('gives each test its line, names the flaky one, and keeps what failed tests left', async () => {
    const script = `for arg; do case $arg in --output=*) out=\${arg#--output=};; esac; done
      for folder in $(grep -o 'test-results/[^/"]*/' recorded.json); do mkdir -p $out/$folder; echo page > $out/$folder/error-context.md; done
      sed "s#/repo/test-results#$out/test-results#g" recorded.json > "$PLAYWRIGHT_JSON_OUTPUT_FILE"; exit 1`;
    const workspace = shop(script, { 'recorded.json': recorded('outcomes') });
    const report = await workspace.execute();

    expect(failuresOf(report)).toEqual(['failed-test e2e/shop.spec.js:4', 'failed-test e2e/shop.spec.js:8']);
    const flaky = report.findings.find(({ rule }) => rule === 'flaky-test');
    expect(flaky).toMatchObject({
      line: 5,
      failing: false,
      message: expect.stringContaining('basket > is flaky'),
    });
    expect(workspace.read(flaky.artifacts[0])).toBe('page\n');
    expect(workspace.has('test-results')).toBe(false);
  });

  it('keeps no attachment from outside the workspace', async () => {
    const outside = createWorkspace({ 'notes.md': 'private' }).path('notes.md');
    const files = {
      'recorded.json': recorded('outcomes').replaceAll(/"path":"[^"]*"/g, `"path":"${outside}"`),
    };
    const report = await shop(`${WRITE}; exit 1`, files).execute();
    expect(failuresOf(report)).toHaveLength(2);
    expect(report.findings.flatMap(({ artifacts = [] }) => artifacts)).toEqual([]);
  });

  it('runs the default config and names the others, until the entry lists them', async () => {
    const files = { 'playwright.smoke.config.js': '' };
    const one = await shop(WRITE, files).execute();
    expect(entryOf(one, 'playwright')).toMatchObject({ status: 'passed', toolVersion: '1.66.1' });
    expect(one.findings).toMatchObject([
      { message: expect.stringContaining('Not run: playwright.smoke.config.js') },
    ]);

    const config = ['playwright.config.js', 'playwright.smoke.config.js'];
    const both = await entryIn(shop(`case "$*" in *smoke*) exit 1;; esac; ${WRITE}`, files, { config }));
    expect(both).toMatchObject({
      status: 'error',
      summary: expect.stringMatching(/^playwright.smoke.config.js: /),
    });
    expect(both.tests[0].name).toBe('playwright.config.js: passes');
  });

  it("runs a monorepo's only config once, from the root", async () => {
    const files = {
      'package.json': { name: 'root', workspaces: ['apps/*'] },
      'apps/web/package.json': { name: 'web' },
    };
    expect(await entryIn(shop(WRITE, files))).toMatchObject({ project: 'codedecay', status: 'passed' });
  });

  it.each([
    [
      'it is not installed',
      WRITE,
      { 'node_modules/@playwright': null },
      'error',
      /npm install -D @playwright\/test/,
    ],
    [
      'its browser is missing',
      `${WRITE}; exit 1`,
      { 'recorded.json': recorded('no-browser') },
      'error',
      /Run: npx playwright install$/,
    ],
    ['it crashes', 'echo "Error: bad config" >&2; exit 1', {}, 'error', /left no report. Error: bad config/],
    ['it finds no tests', WRITE, { 'recorded.json': recorded('no-tests') }, 'error', /found no tests/],
    [
      'every test is skipped',
      WRITE,
      { 'recorded.json': withOnly('skipped') },
      'error',
      /every one is skipped/,
    ],
    [
      'a file does not load',
      `${WRITE}; exit 1`,
      { 'recorded.json': recorded('load-error') },
      'failed',
      /could not run/,
    ],
    [
      'its report is cut off',
      WRITE,
      { 'recorded.json': recorded('outcomes').slice(0, 900) },
      'error',
      /cut off/,
    ],
    [
      'only an earlier report is there',
      '',
      { 'test-results/report.json': withOnly('expected') },
      'error',
      /left no report/,
    ],
    ['nothing explains its exit code', `${WRITE}; exit 1`, {}, 'failed', /exited with code 1/],
  ])('is no pass when %s', async (_, script, files, status, summary) => {
    expect(await entryIn(shop(script).write(files))).toMatchObject({
      status,
      summary: expect.stringMatching(summary),
    });
  });

  it('is no pass when it times out', async () => {
    expect((await entryIn(shop(`${WRITE}; sleep 30`, {}, { timeoutMs: 300 }))).status).toBe('timed_out');
  });
});

describe("a user's own command", () => {
  /** Calls the reporter as Playwright does. */
  const RUNNER = `const reporter = new (require(process.env.PW_TEST_REPORTER))();
    const [title, outcome] = process.argv.slice(2);
    const test = {
      titlePath: () => ['', 'chromium', 'shop.spec.js', title], outcome: () => outcome,
      location: { file: __dirname + '/e2e/shop.spec.js', line: 3 }, results: [{ errors: [], attachments: [] }],
    };
    reporter.onBegin({ rootDir: __dirname + '/e2e' }, { allTests: () => [test] });
    if (outcome) reporter.onEnd();`;
  const run = (command) => shop('', { 'runner.js': RUNNER }, { command }).execute();

  it('is read through a reporter, each time that it starts Playwright', async () => {
    expect(
      entryOf(await run('node runner.js pays unexpected; node runner.js opens expected'), 'playwright'),
    ).toMatchObject({
      status: 'failed',
      tests: [
        { name: 'chromium > pays', status: 'failed', file: 'e2e/shop.spec.js', line: 3 },
        { name: 'chromium > opens', status: 'passed' },
      ],
    });
  });

  it('passes on its exit code alone, and says so', async () => {
    const report = await run('true');
    expect(report.summary.status).toBe('passed');
    expect(report.findings).toMatchObject([
      { message: expect.stringContaining('Only the exit code was seen') },
    ]);
  });

  it.each([
    ['exit 3', 'failed'],
    ['echo "Error: No tests found"', 'error'],
    ['node runner.js never-ends', 'error'],
  ])('is no pass as %s', async (command, status) => {
    expect((await run(command)).summary.status).toBe(status);
  });
});

describe('detection', () => {
  const folderOf = (files, root = '.') => new Folder(createWorkspace(files).root).at(root);
  const detect = (files, root?) => playwright.detect!(folderOf(files, root));
  const { env } = process;
  const withBrowsers = (...names) => {
    const { root } = createWorkspace(
      Object.fromEntries(names.map((name) => [`${name}/INSTALLATION_COMPLETE`, ''])),
    );
    process.env = { ...env, PLAYWRIGHT_BROWSERS_PATH: root };
  };
  beforeEach(() => withBrowsers('chromium-1200'));
  afterEach(() => (process.env = env));

  it.each([
    ['no browser', [], '', 'needs-setup'],
    ["another release's browser", ['chromium-1100', 'ffmpeg-1200'], '', 'needs-setup'],
    ['its own headless browser', ['chromium_headless_shell-1200'], '', 'ready'],
    ['a channel', [], "use: { channel: 'chrome' }", 'ready'],
    ['a channel that is a download', [], "use: { channel: 'chromium' }", 'needs-setup'],
    ['a channel in a comment', [], "// use: { channel: 'chrome' }", 'needs-setup'],
    ["a program in the config's base", [], "import base from './base';", 'ready'],
  ])('with %s', (_, browsers, config, state) => {
    withBrowsers(...browsers);
    const found = detect({
      ...INSTALLED,
      'node_modules/playwright/package.json': {},
      'node_modules/playwright-core/package.json': {},
      'node_modules/playwright-core/browsers.json': { browsers: [{ name: 'chromium', revision: '1200' }] },
      'base.ts': 'export default { use: { launchOptions: { executablePath } } };',
      'playwright.config.ts': config,
    });
    expect([found.state, found.install]).toEqual([
      state,
      state === 'ready' ? undefined : 'npx playwright install',
    ]);
  });

  it('lists the configs, but not one that is only a base', () => {
    const config = "import base from './playwright.base.config';";
    expect(
      detect({
        ...INSTALLED,
        'playwright.base.config.ts': '',
        'playwright-ct.config.ts': config,
        'e2e/playwright.config.ts': '',
      }),
    ).toMatchObject({
      state: 'ready',
      settings: { config: ['playwright-ct.config.ts', 'e2e/playwright.config.ts'] },
    });
  });

  it("gives the package manager's install command", () => {
    expect(detect({ 'playwright.config.ts': '', 'pnpm-lock.yaml': '' })).toMatchObject({
      state: 'needs-setup',
      install: 'pnpm add -D @playwright/test',
    });
  });

  it('knows Next.js by its dependency, never by a folder', () => {
    expect(detect({ 'package.json': {}, 'app/page.js': '' })).toBeUndefined();
    expect(detect({ 'package.json': { dependencies: { next: '16' } } })).toMatchObject({
      state: 'recommended',
      signals: [{ kind: 'framework', value: 'nextjs' }],
    });
  });

  it('only recommends it to a project where the root has it', () => {
    const files = {
      ...INSTALLED,
      'package.json': { devDependencies: { '@playwright/test': '1' } },
      'libs/a/project.json': {},
    };
    expect(detect(files, 'libs/a')?.state).toBe('recommended');
  });

  it('counts what a config reads outside its project as inputs', () => {
    const config = "import base from '../../tools/base';\nexport default { ...base, testDir: '../../e2e' };";
    const folder = folderOf({ 'tools/base.ts': '', 'apps/web/playwright.config.ts': config }, 'apps/web');
    expect(playwright.plan({ folder, settings: {}, allowCommands: true, targets: {} })).toMatchObject({
      inputs: ['tools/base.ts', 'e2e/**'],
      usesPort: true,
    });
  });
});
