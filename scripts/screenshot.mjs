// Runs the demo's weak change for real, and photographs its report for the README.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execaSync } from 'execa';
import { chromium } from 'playwright-core';
import { buildLab } from '../e2e/lab/build.mjs';
import { loadManifest, REPOSITORY } from '../e2e/lab/manifest.mjs';
import { resolvePlan } from '../e2e/lab/plan.mjs';
import { Sandbox } from '../e2e/lab/sandbox.mjs';
import { shippingIn, TESTS } from '../e2e/lab/shipping.mjs';

const executablePath = process.env.CHROMIUM_PATH ?? execaSync('command -v chromium', { shell: true }).stdout;
const plan = resolvePlan(loadManifest());
const folder = mkdtempSync(join(realpathSync(tmpdir()), 'codedecay-screenshot-'));
try {
  const lab = await buildLab({ ...plan, workspaces: plan.workspaces.slice(0, 1) }, folder);
  const sandbox = new Sandbox(lab, lab.workspaces[0], join(folder, 'run'));
  await sandbox.must(sandbox.initCommand());
  const { jest, extension } = sandbox.workspace.subjects;
  await sandbox
    .commit()
    .write(shippingIn(jest, extension).files(TESTS.paid.replace('toBe(120)', 'toBeDefined()')))
    .gate();

  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage({ viewport: { width: 1160, height: 1040 } });
  await page.goto(pathToFileURL(sandbox.path('.codedecay/local/report/report.html')).href);
  await page.screenshot({ path: join(REPOSITORY, 'docs/report.png') });
  await browser.close();
} finally {
  rmSync(folder, { recursive: true, force: true });
}
