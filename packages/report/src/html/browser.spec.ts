import { pathToFileURL } from 'node:url';
import {
  CHROMIUM,
  FIREFOX,
  createWorkspace,
  HOSTILE,
  hugeReport,
  sampleFinding,
  sampleReport,
} from '@codedecay/testing';
import { chromium, firefox } from 'playwright-core';
import { renderHtml } from './render';

// Playwright is held at 1.60: 1.66 sends a command that Firefox 157 lacks.
const BROWSERS = [
  ['Chromium', CHROMIUM, () => chromium.launch({ executablePath: CHROMIUM })],
  ['Firefox', FIREFOX, () => firefox.launch({ channel: 'moz-firefox', executablePath: FIREFOX })],
];

for (const [name, path, launch] of BROWSERS)
  (path ? describe : describe.skip)(
    `the HTML report in ${name}${path ? '' : ' (skipped: it is not on the PATH)'}`,
    () => {
      let browser;
      let page;
      let problems;
      beforeAll(async () => (browser = await launch()));
      afterAll(() => browser.close());
      afterEach(() => expect(problems).toEqual([]));

      async function open(report, { hash = '', ...options } = {}) {
        const url = pathToFileURL(
          createWorkspace({ 'report.html': renderHtml(report) }).path('report.html'),
        ).href;
        await page?.close();
        page = await browser.newPage(options);
        problems = [];
        page.on('console', (message) => problems.push(message.text()));
        page.on('pageerror', (error) => problems.push(error.message));
        page.on('dialog', (dialog) => problems.push(dialog.message()));
        page.on('request', (request) => request.url().startsWith(url) || problems.push(request.url()));
        await page.goto(url + hash);
        return page;
      }
      const shown = (page) => page.locator('#list .finding:not([hidden]) .message').allTextContents();
      const small = sampleReport([
        sampleFinding(1),
        sampleFinding(2, {
          project: 'cart',
          file: 'cart/[id] é.ts',
          check: 'stryker',
          rule: 'surviving-mutant',
          diff: { before: 'a > b', after: 'a >= b' },
        }),
        sampleFinding(3, { severity: 'low', failing: false }),
        sampleFinding(4, { trusted: false, failing: false, check: 'agent-process', file: undefined }),
      ]);

      it('filters by project, check, severity and text, and keeps what is untrusted apart', async () => {
        const page = await open(small);
        expect(await page.locator('#untrusted .message').allTextContents()).toEqual(['Finding 4.']);
        await page.getByLabel('Project', { exact: true }).selectOption('money');
        expect([await shown(page), await page.locator('.file:visible').count()]).toEqual([
          ['Finding 1.', 'Finding 3.'],
          1,
        ]);
        await page.getByLabel('Severity').selectOption('low');
        expect(await shown(page)).toEqual(['Finding 3.']);
        await page.getByLabel('Check', { exact: true }).selectOption('stryker');
        expect(await page.locator('#count').textContent()).toBe('No gap matches.');

        await page.goto(page.url().replace(/\?.*/, ''));
        await page.keyboard.press('/');
        await page.keyboard.type('a >= B');
        expect(await shown(page)).toEqual(['Finding 2.']);
      });

      it('links a finding to its line, with the mutant below it, and works from the keyboard', async () => {
        const page = await open(small);
        for (const key of ['j', 'j', 'Enter']) await page.keyboard.press(key);
        expect(await page.locator('tr:target').textContent()).toContain('✕ uncovered');
        expect(await page.locator('tr:target + .note').textContent()).toContain('+ a >= b');
      });

      const focused = (page) =>
        page.evaluate("document.activeElement.querySelector('.message')?.textContent");
      const press = async (page, ...keys) => {
        for (const key of keys) await page.keyboard.press(key);
      };
      const many = sampleReport(
        Array.from({ length: 300 }, (_, at) =>
          sampleFinding(at, { project: `pkg-${1 + (at % 10)}`, file: `pkg-${1 + (at % 10)}/x.ts` }),
        ),
      );
      /** Whether an element lies in the window, and below the sticky bar. */
      const isInSight = (page, selector) =>
        page.evaluate(
          `(({ top, bottom }) => top >= document.querySelector('nav').getBoundingClientRect().bottom && bottom <= innerHeight)(document.querySelector(${JSON.stringify(selector)}).getBoundingClientRect())`,
        );

      it('steps on from where the reader was: after a line, past a page, and from the filters', async () => {
        const page = await open(many, { hash: `#${many.findings[98].fingerprint}` });
        await press(page, 'Enter', 'j', 'j');
        expect(await focused(page)).toBe('Finding 100.');
        await page.getByLabel('Project', { exact: true }).focus();
        await page.getByLabel('Project', { exact: true }).selectOption('pkg-2');
        await press(page, 'j');
        expect(await focused(page)).toBe('Finding 1.');
        await press(page, '/', '1', '1', 'Enter', 'j');
        expect([await focused(page), await page.locator('nav .keys').isVisible()]).toEqual([
          'Finding 111.',
          true,
        ]);
      });

      it('keeps its view in the address, through a reload and Back', async () => {
        const page = await open(many, { viewport: { width: 700, height: 500 } });
        const project = page.getByLabel('Project', { exact: true });
        await project.selectOption('pkg-7');
        expect(await isInSight(page, '#count')).toBe(true);
        await page.locator('#list .finding:visible .place').nth(20).click();
        await page.waitForFunction('location.hash');
        expect(await isInSight(page, 'tr:target')).toBe(true);
        await page.reload();
        expect([
          await project.inputValue(),
          await page.locator('.file:visible .place').allTextContents(),
          await isInSight(page, 'tr:target'),
        ]).toEqual(['pkg-7', ['pkg-7/x.ts'], true]);
        await page.evaluate('history.go(-2)');
        await page.waitForFunction("document.querySelector('#count').textContent.endsWith('300.')");
        expect(await project.inputValue()).toBe('');
      });

      it('opens a link to a line that a filter hides', async () => {
        const page = await open(many, {
          hash: '?project=pkg-2#pkg-9/x.ts:99',
          viewport: { width: 880, height: 500 },
        });
        expect([await isInSight(page, 'tr:target'), page.url().includes('project=')]).toEqual([true, false]);
      });

      it('names a deleted test, and the files that the diff does not show', async () => {
        const change = {
          ...small.change,
          tests: ['money/tax.spec.ts'],
          deleted: ['money/old.ts'],
          removedTests: [{ file: 'money/tax.spec.ts', test: 'refuses a debt' }],
        };
        const roles = [{ file: 'money/rates.sql', role: 'other', reason: 'It holds no code.' }];
        const page = await open({ ...small, change: { ...change, roles } });
        expect(await page.locator('#change li').allTextContents()).toEqual([
          'money/tax.spec.ts test▲ removed refuses a debt',
          'money/rates.sql other: It holds no code.',
          'money/old.ts source: deleted',
        ]);
      });

      it('opens all that it sums up, finds a weak line by that word, and colours the code', async () => {
        const findings = [
          sampleFinding(1, { gap: 'g' }),
          sampleFinding(2, { rule: 'surviving-mutant', tests: [...'abcdefg'] }),
        ];
        const faults = [
          { line: 2, message: 'Unreached.', isUnreached: true, diff: { before: 'x + 1', after: 'x - 1' } },
        ];
        const page = await open(
          sampleReport(findings, { gaps: [{ ...findings[0], id: 'g', unrun: [2], faults }] }),
        );
        for (const title of ['1 edit that no test notices', 'and 4 more'])
          await page.locator('#list').getByText(title).click();
        expect(await page.locator('#list :is(.plus, li):visible').allTextContents()).toEqual([
          '+ x - 1',
          ...'defg',
        ]);
        expect(await page.locator('#change .hljs-keyword').first().textContent()).toBe('return');
        await page.getByLabel('Search gaps').fill('weak');
        expect(await shown(page)).toEqual(['Finding 2.']);
      });

      it('offers nothing empty, sorts numbers as numbers, and keeps long names in their boxes', async () => {
        const long = 'W'.repeat(60);
        const report = sampleReport(
          ['pkg-10', 'pkg-2', long].map((project, at) => sampleFinding(at, { project })),
          { change: undefined },
        );
        report.projects.push({ name: 'codedecay', root: '.', status: 'skipped', dependencies: [] });
        const page = await open(report);
        expect([
          await page.locator('nav a').allTextContents(),
          await page.locator('[name=project] option').allTextContents(),
        ]).toEqual([
          ['Gaps', 'Projects'],
          ['All projects', 'pkg-2', 'pkg-10', long],
        ]);
        const overflowing =
          "[...document.querySelectorAll('.graph a')].filter((a) => a.querySelector('text').getBBox().width > a.querySelector('rect').getBBox().width - 12).length";
        expect(await page.evaluate(overflowing)).toBe(0);
      });

      it("shows a file's badges and every check on a phone", async () => {
        const files = small.change.files.map((file) => ({
          ...file,
          file: `${'deep/'.repeat(12)}x.ts`,
          proven: [7],
          executed: [8],
          weak: [9],
        }));
        const page = await open(
          { ...small, change: { ...small.change, files } },
          { viewport: { width: 390, height: 700 } },
        );
        const rightmost =
          "Math.max(...[...document.querySelectorAll(':is(summary, .checks) .badge')].map((badge) => badge.getBoundingClientRect().right))";
        expect(await page.evaluate(rightmost)).toBeLessThan(390);
      });

      it('keeps the chosen theme on reload, and fits a narrow window', async () => {
        const page = await open(small, { viewport: { width: 360, height: 700 } });
        const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
        expect(await background()).toBe('rgb(245, 246, 248)');
        await page.locator('#theme').click();
        await page.reload();
        expect(await background()).toBe('rgb(14, 17, 22)');
        expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(360);
      });

      it("shows users' text as text", async () => {
        const page = await open(
          sampleReport([
            sampleFinding(1, {
              message: HOSTILE,
              file: HOSTILE,
              project: HOSTILE,
              excerpt: [HOSTILE],
              detail: HOSTILE,
              check: HOSTILE,
            }),
          ]),
        );
        expect([await page.locator('img').count(), await page.locator('script').count()]).toEqual([0, 1]);
        expect((await shown(page))[0]).toContain('<img src=x onerror="alert(1)"></script>');
      });

      it('pages through 10,000 findings in 200 projects, and opens a folded file for a link', async () => {
        const page = await open(hugeReport(), { hash: '#project-150/src/index.ts:7' });
        expect(await page.locator('tr:target').isVisible()).toBe(true);
        await page.locator('#more').click();
        expect(await page.locator('#count').textContent()).toBe('Showing 200 of 10000.');
        await page.locator('[data-select="project-7"]').click();
        expect(await page.locator('#count').textContent()).toBe('Showing 50 of 50.');
      });
    },
  );
