import { pathToFileURL } from 'node:url';
import {
  CHROMIUM,
  createWorkspace,
  HOSTILE,
  hugeReport,
  sampleFinding,
  sampleReport,
} from '@codedecay/testing';
import { chromium } from 'playwright-core';
import { renderHtml } from './render';

const inBrowser = CHROMIUM ? describe : describe.skip;

inBrowser(
  `the HTML report${CHROMIUM ? '' : ' (skipped: no Chromium on the PATH or in CHROMIUM_PATH)'}`,
  () => {
    let browser;
    let problems;
    beforeAll(async () => (browser = await chromium.launch({ executablePath: CHROMIUM })));
    afterAll(() => browser.close());
    afterEach(() => expect(problems).toEqual([]));

    async function open(report, { hash = '', ...options } = {}) {
      const url = pathToFileURL(
        createWorkspace({ 'report.html': renderHtml(report) }).path('report.html'),
      ).href;
      const page = await browser.newPage(options);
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
      expect(await page.locator('#count').textContent()).toBe('No finding matches.');

      await page.reload();
      await page.keyboard.press('/');
      await page.keyboard.type('a >= B');
      expect(await shown(page)).toEqual(['Finding 2.']);
    });

    it('links a finding to its line, with the mutant below it, and works from the keyboard', async () => {
      const page = await open(small);
      for (const key of ['j', 'j', 'Tab', 'Enter']) await page.keyboard.press(key);
      expect(await page.locator('tr:target').textContent()).toContain('✕ uncovered');
      expect(await page.locator('tr:target + .note').textContent()).toContain('+ a >= b');
    });

    it('follows the theme, and fits a narrow window', async () => {
      const page = await open(small, { colorScheme: 'dark', viewport: { width: 360, height: 700 } });
      const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
      expect(await background()).toBe('rgb(14, 17, 22)');
      await page.locator('#theme').click();
      expect([await background(), await page.evaluate('document.documentElement.scrollWidth')]).toEqual([
        'rgb(245, 246, 248)',
        360,
      ]);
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
