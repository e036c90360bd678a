// Runs the packed plugin with the real tools: on planted faults, on the mended files, and once more.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { TestFolder } from '../../packages/testing/src/test-folder.mjs';
import { buildLab } from '../lab/build.mjs';
import { loadManifest } from '../lab/manifest.mjs';
import { resolvePlan, versionOf } from '../lab/plan.mjs';
import { Sandbox } from '../lab/sandbox.mjs';
import { loadScenarios, mergeAll, mergedConfig, scenarioNames } from './scenarios.mjs';
import { runAgain, runStrong, runWeak } from './stages.mjs';
import { Tally } from './tally.mjs';
import { installPrograms, reasonToSkip } from './tools.mjs';

const options = readOptions();
const plan = resolvePlan(loadManifest());
const temp = mkdtempSync(join(realpathSync(tmpdir()), 'codedecay-real-adapters-'));
const tools = join(temp, 'tools');
const tally = new Tally();

try {
  const scenarios = withTheirPrograms(await loadScenarios(options.only));
  if (scenarios.length > 0) {
    const workspace = await createWorkspace(scenarios);
    await runWeak(workspace, scenarios, tally);
    await runStrong(workspace, scenarios, tally);
    printVersions(await runAgain(workspace, scenarios, tally));
  }
} catch (error) {
  tally.fail('the run reaches its end', error);
}

if (options.keepTemp) console.log(`\nThe workspace is kept in ${temp}`);
else rmSync(temp, { recursive: true, force: true, maxRetries: 3 });
console.log(`\n${tally}`);
process.exitCode = tally.failed === 0 && tally.passed > 0 ? 0 : 1;

function readOptions() {
  try {
    const { values } = parseArgs({
      options: { only: { type: 'string', multiple: true }, 'keep-temp': { type: 'boolean' } },
    });
    const only = [...new Set(values.only?.flatMap((names) => names.split(',')) ?? scenarioNames)];
    const unknown = only.find((name) => !scenarioNames.includes(name));
    if (unknown !== undefined) throw new Error(`There is no scenario "${unknown}".`);
    return { only, keepTemp: values['keep-temp'] };
  } catch (error) {
    console.error(`${error.message}\nUsage: run.mjs [--only ${scenarioNames.join(',')}] [--keep-temp]`);
    process.exit(2);
  }
}

/** The scenarios whose programs are in place. One that cannot be set up does not stop the others. */
function withTheirPrograms(scenarios) {
  console.log('Installing the tools');
  return scenarios.filter((scenario) => {
    const reason = reasonToSkip(scenario);
    try {
      if (reason) tally.skip(scenario.name, reason);
      else installPrograms(scenario, tools, plan);
      return !reason;
    } catch (error) {
      tally.fail(`${scenario.name} installs its tools`, error);
      return false;
    }
  });
}

async function createWorkspace(scenarios) {
  console.log('Packing the plugin, and making the workspace');
  const template = plan.workspaces.find(({ runner }) => runner === 'nx');
  const source = join(temp, 'source');
  new TestFolder(source).write({
    'package.json': { name: 'real-adapters', private: true, workspaces: ['packages/*'] },
    ...mergeAll(scenarios, ({ base }) => base),
  });
  const packages = Object.fromEntries(
    ['nx', ...scenarios.flatMap(({ npm = [] }) => npm)].map((name) => [name, versionOf(plan, name)]),
  );
  const lab = await buildLab(
    { ...plan, workspaces: [{ ...template, name: 'real-adapters', source: { path: source }, packages }] },
    temp,
  );

  const sandbox = new Sandbox({ ...lab, bin: [join(tools, 'bin')] }, lab.workspaces[0], join(temp, 'run'));
  Object.assign(
    sandbox.env,
    mergeAll(scenarios, ({ env }) => env?.(sandbox.root)),
  );
  await sandbox.must(sandbox.initCommand());
  return (await sandbox.configure(mergedConfig(scenarios))).commit('Start');
}

function printVersions({ toolAdapters }) {
  console.log('\nVersions');
  for (const { name, project, toolVersion } of toolAdapters) {
    console.log(`  ${name} on ${project}: ${toolVersion ?? 'not reported'}`);
  }
}
