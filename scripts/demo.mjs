// Runs the main job on an example workspace in a temporary folder. Usage: demo.mjs [workspace]
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildLab } from '../e2e/lab/build.mjs';
import { loadManifest } from '../e2e/lab/manifest.mjs';
import { resolvePlan } from '../e2e/lab/plan.mjs';
import { Sandbox } from '../e2e/lab/sandbox.mjs';
import { shippingIn, TESTS } from '../e2e/lab/shipping.mjs';

const plan = resolvePlan(loadManifest());
const [name = plan.workspaces[0].name] = process.argv.slice(2);
const workspaces = plan.workspaces.filter((workspace) => workspace.name === name);
if (workspaces.length === 0)
  throw new Error(
    `There is no example "${name}". Choose from: ${plan.workspaces.map((one) => one.name).join(', ')}.`,
  );

console.log(`Packing CodeDecay, and installing it in the example "${name}". This takes a minute.`);
const folder = mkdtempSync(join(realpathSync(tmpdir()), 'codedecay-demo-'));
const lab = await buildLab({ ...plan, workspaces }, folder);
const sandbox = new Sandbox(lab, lab.workspaces[0], join(folder, 'demo'));
const { jest, extension } = sandbox.workspace.subjects;
const shipping = shippingIn(jest, extension);

async function step(title, command, isAsPromised) {
  console.log(`\n${'━'.repeat(100)}\n${title}\n\n$ ${command}`);
  const result = await sandbox.run(
    command,
    {},
    {
      stdout: sandbox.isNx || command.includes('init') ? ['pipe', 'inherit'] : 'pipe',
      stderr: ['pipe', 'inherit'],
    },
  );
  if (!isAsPromised(result)) throw new Error('The demo did not go as it should have. Its output is above.');
}
const finds =
  (rule) =>
  ({ exitCode, report }) =>
    exitCode === 1 && report.findings.some((finding) => finding.rule === rule);

await step('1. Set it up.', sandbox.initCommand(), ({ exitCode }) => exitCode === 0);
sandbox.commit('Add CodeDecay');

sandbox.write(shipping.files(TESTS.paid.replace('toBe(120)', 'toBeDefined()')));
await step(
  '2. A change adds shipping costs. Its test is green, and proves little.',
  sandbox.gateCommand(),
  finds('uncovered'),
);

sandbox.write(shipping.files(TESTS.paid, TESTS.free));
await step('3. Real tests mend it.', sandbox.gateCommand(), ({ exitCode }) => exitCode === 0);
await step(
  '4. A rerun comes from the cache, and starts no tool.',
  sandbox.gateCommand(),
  ({ exitCode, ran }) => exitCode === 0 && ran.length === 0,
);

sandbox.commit('Add shipping').write(shipping.files(TESTS.paid));
await step(
  '5. The next change touches no source: it only deletes a test.',
  sandbox.gateCommand(),
  finds('lost-coverage'),
);

console.log(
  `\nEach step went as it should. Open the last report:\n${sandbox.path('.codedecay/local/report/report.html')}`,
);
