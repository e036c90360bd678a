import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const config = `const { existsSync } = require('node:fs');
const { delimiter, join } = require('node:path');

const executablePath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium')).find(existsSync);
const args = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];

module.exports = {
  testDir: 'e2e',
  workers: 1,
  expect: { timeout: 1000 },
  use: { launchOptions: { executablePath, args }, trace: 'retain-on-failure', screenshot: 'only-on-failure' },
};
`;

const spec = `const { expect, test } = require('@playwright/test');
const { render } = require('../src/page');

test('starts with an empty basket', async ({ page }) => {
  await page.setContent(render());
  await expect(page.locator('output')).toHaveText('0');
});

test('adds one item', async ({ page }) => {
  await page.setContent(render());
  await page.getByRole('button').click();
  await expect(page.locator('output')).toHaveText('1');
});
`;

const page = (label, step) =>
  `exports.render = () => '<button onclick="count.value = Number(count.value) + ${step}">${label}</button><output id="count">0</output>';\n`;

export default {
  name: 'playwright',
  npm: ['@playwright/test'],
  programs: ['chromium'],
  base: {
    'packages/storefront/package.json': { name: 'storefront', private: true },
    'packages/storefront/playwright.config.js': config,
    'packages/storefront/e2e/basket.spec.js': spec,
    'packages/storefront/src/page.js': page('Add', 1),
  },
  weak: { 'packages/storefront/src/page.js': page('Add to basket', 2) },
  strong: { 'packages/storefront/src/page.js': page('Add to basket', 1) },
  config: { projects: { storefront: { toolAdapters: { playwright: true } } } },
  kinds: ['playwright'],

  assertWeak(report, root) {
    const file = 'packages/storefront/e2e/basket.spec.js';
    const entry = report.toolAdapters.find(({ kind }) => kind === 'playwright');
    assert.equal(entry.status, 'failed');
    assert.deepEqual(
      entry.tests.map(({ id, ...test }) => test),
      [
        { name: 'starts with an empty basket', status: 'passed', file, line: 4 },
        { name: 'adds one item', status: 'failed', file, line: 9 },
      ],
    );

    const { artifacts } = report.findings.find((finding) => finding.file === file);
    for (const ending of ['trace.zip', '.png']) {
      const artifact = artifacts.find((path) => path.endsWith(ending));
      assert.ok(artifact && existsSync(join(root, artifact)), `No ${ending} was kept: ${artifacts}`);
    }
    assert.ok(!existsSync(join(root, 'packages/storefront/test-results')));
  },
};
