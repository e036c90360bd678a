import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildLab } from './build.mjs';
import { E2E, loadManifest } from './manifest.mjs';
import { resolvePlan } from './plan.mjs';

export function newRunFolder() {
  const runs = join(E2E, 'reports', 'runs');
  mkdirSync(runs, { recursive: true });
  return mkdtempSync(join(runs, `${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}-`));
}

/** Plans and builds the lab once for all scenarios. `LAB_COMBINATION` names the combination. */
export default async function setUp() {
  const archive = process.env.LAB_ARCHIVE ?? newRunFolder();
  const plan = resolvePlan(loadManifest(), process.env.LAB_COMBINATION);
  mkdirSync(archive, { recursive: true });
  writeFileSync(join(archive, 'plan.json'), JSON.stringify(plan, null, 2));

  process.env.LAB_FOLDER = mkdtempSync(join(realpathSync(tmpdir()), 'codedecay-lab-'));
  const lab = await buildLab(plan, process.env.LAB_FOLDER);
  writeFileSync(join(process.env.LAB_FOLDER, 'lab.json'), JSON.stringify(lab));
  const versions = {
    node: lab.node,
    packageManager: plan.packageManager,
    ...Object.fromEntries(lab.workspaces.map(({ name, versions }) => [name, versions])),
  };
  writeFileSync(join(archive, 'versions.json'), JSON.stringify(versions, null, 2));
}
