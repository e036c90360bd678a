// Measures the packed package beside what it is compared with. Usage: run.mjs [row...]
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildLab } from '../lab/build.mjs';
import { loadManifest } from '../lab/manifest.mjs';
import { resolvePlan } from '../lab/plan.mjs';
import { Sandbox } from '../lab/sandbox.mjs';
import { audit } from './rows/audit.mjs';
import { anyRunner } from './rows/any-runner.mjs';
import { help, lcov, scale } from './rows/command.mjs';
import { coverage } from './rows/coverage.mjs';
import { cached, cold, graph } from './rows/many-projects.mjs';
import { mutation } from './rows/mutation.mjs';
import { pushes, size } from './rows/pushes.mjs';
import { largeSuite, verdict, weakened } from './rows/verdict.mjs';
import { watch } from './rows/watch.mjs';

// Each row gets `open`, which makes a fresh copy of the Nx example, and returns lines of the result.
const rows = {
  verdict,
  'large-suite': largeSuite,
  weakened,
  pushes,
  size,
  watch,
  audit,
  cached,
  cold,
  graph,
  coverage,
  mutation,
  'any-runner': anyRunner,
  lcov,
  scale,
  help,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(rows);
const unknown = names.find((name) => !(name in rows));
if (unknown) throw new Error(`There is no row "${unknown}". Choose from: ${Object.keys(rows).join(', ')}.`);

const plan = resolvePlan(loadManifest());
const folder = mkdtempSync(join(realpathSync(tmpdir()), 'codedecay-bench-'));
try {
  const lab = await buildLab({ ...plan, workspaces: plan.workspaces.slice(0, 1) }, folder);
  const [workspace] = lab.workspaces;
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${lab.node}, Nx ${workspace.versions.nx}`);
  for (const name of names) {
    const open = () => new Sandbox(lab, workspace, mkdtempSync(join(folder, `${name}-`)));
    try {
      console.table(await rows[name](open, plan));
    } catch (error) {
      console.error(`The row "${name}" could not be measured.`, error);
      process.exitCode = 1;
    }
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
