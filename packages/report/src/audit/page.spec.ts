import { pathToFileURL } from 'node:url';
import { CHROMIUM, createWorkspace, sampleFinding, sampleReport } from '@codedecay/testing';
import { chromium } from 'playwright-core';
import { renderAuditPage } from './page';
import { renderAuditSummary } from './text';

const ODD = '</script><img src=x> & #.js';
const fileOf = (file, more) => ({
  ...{ file, project: 'shop', owners: [], commits: null, source: `${ODD}\nreturn 1;` },
  ...{ proven: [1], executed: [], weak: [2], uncovered: [], unmeasured: [] },
  mutants: { killed: 1, survived: 1, unreached: 0, undecided: 0 },
  ...more,
});
const audit = {
  files: [
    fileOf(ODD, { owners: ['@shop/tips'] }),
    ...Array.from({ length: 300 }, (_, at) => fileOf(`f${at}.js`, { project: `p${at % 30}` })),
  ],
  idleTests: [],
  history: [40, null, 50].map((score, at) => ({ commit: 'abc', date: `2026-01-0${at + 1}`, score })),
};
const report = {
  ...sampleReport([]),
  findings: [{ ...sampleFinding(0), file: ODD, line: 2, message: 'No test fails.' }],
  audit,
};

it('sums an audit up on one screen, and says that commits are unknown', () => {
  const text = renderAuditSummary(report, false);
  expect(text).toMatch(/^Tests notice 50% of the faults: 301 of 602 mutants.*Commits are unknown/s);
  expect(text.split('\n').length).toBeLessThan(35);
});

it('tells projects of one long scope apart on the map', () => {
  const files = audit.files.map((file) => ({ ...file, project: `@${'scope'.repeat(9)}/${file.project}` }));
  expect(renderAuditPage(report, { ...audit, files })).toMatch(/<text class="group"[^>]*>p7</);
});

it('keeps long paths and many owners within the screen', () => {
  const long = fileOf(`${'folder/'.repeat(20)}fee.js`, { owners: Array(9).fill('@shop/all-of-the-teams') });
  const lines = renderAuditSummary({ ...report, audit: { ...audit, files: [long] } }, false).split('\n');
  expect(lines.filter((line) => line.startsWith('│') && line.length > 100)).toEqual([]);
  expect(lines).toContainEqual(expect.stringMatching(/^│ ….*folder\/fee\.js .* @shop\/all/));
});

it('draws no file as strong whose mutants were not tried', () => {
  const none = { killed: 0, survived: 0, unreached: 0, undecided: 0 };
  const run = { proven: [], executed: [1, 2], weak: [] };
  const toolAdapters = [{ project: 'broken', kind: 'stryker', status: 'error', summary: '' }];
  const toneOf = (more) =>
    /<rect class="tone-(\w+)/.exec(
      renderAuditPage(
        { ...report, toolAdapters },
        { ...audit, files: [fileOf('a.js', { ...run, ...more })] },
      ),
    )[1];
  expect(
    [{ mutants: none }, { mutants: none, project: 'broken' }, { mutants: { ...none, undecided: 2 } }].map(
      toneOf,
    ),
  ).toEqual(['4', 'none', 'none']);
});

(CHROMIUM ? it : it.skip)(
  `leads from the map and the tables to the source with its gaps${CHROMIUM ? '' : ' (skipped: no Chromium)'}`,
  async () => {
    const browser = await chromium.launch({ executablePath: CHROMIUM });
    try {
      const [page, problems] = [await browser.newPage(), []];
      page
        .on('pageerror', (error) => problems.push(error))
        .on('console', (message) => problems.push(message.text()));
      await page.goto(
        pathToFileURL(createWorkspace({ 'a.html': renderAuditPage(report, audit) }).path('a.html')).href,
      );
      expect([await page.locator('.map rect').count(), await page.locator('.trend circle').count()]).toEqual([
        301, 2,
      ]);

      await page.getByRole('link', { name: '@shop/tips' }).click();
      await page.locator('#view').getByRole('link', { name: ODD }).click();
      await page.locator('#view .diff').waitFor();
      expect(await page.locator('#view .code').allTextContents()).toEqual([ODD, 'return 1;']);
      expect(await page.locator('#line-2.weak + .note').textContent()).toContain('No test fails.');
      await page.goBack();
      await page.goBack();
      await page.locator('.map rect').last().click();
      await page.locator('#view .diff').waitFor();
      expect(problems).toEqual([]);
    } finally {
      await browser.close();
    }
  },
);
