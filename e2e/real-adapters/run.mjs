// Runs the packed plugin with the real tools: on planted faults, on the mended files, and once more.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { packPlugin } from './pack.mjs';
import { loadScenarios, mergeAll, mergedConfig, scenarioNames } from './scenarios.mjs';
import { runAgain, runStrong, runWeak } from './stages.mjs';
import { Tally } from './tally.mjs';
import { installPrograms, reasonToSkip } from './tools.mjs';
import { Workspace } from './workspace.mjs';

const options = readOptions();
const temp = mkdtempSync(join(realpathSync(tmpdir()), 'codedecay-real-adapters-'));
const tools = join(temp, 'tools');
const tally = new Tally();

try {
  const scenarios = withTheirPrograms(await loadScenarios(options.only));
  if (scenarios.length > 0) {
    const workspace = createWorkspace(scenarios);
    await runWeak(workspace, scenarios, tally);
    await runStrong(workspace, scenarios, tally);
    printVersions(await runAgain(workspace, scenarios, tally));
  }
} catch (error) {
  tally.fail('the run reaches its end', error);
}

if (options.keepTemp) console.log(`\nThe workspace and the logs are kept in ${temp}`);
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
      else installPrograms(scenario, tools);
      return !reason;
    } catch (error) {
      tally.fail(`${scenario.name} installs its tools`, error);
      return false;
    }
  });
}

function createWorkspace(scenarios) {
  console.log('Packing the plugin, and making the workspace');
  const packages = new Set([packPlugin(join(temp, 'plugin')), ...scenarios.flatMap(({ npm = [] }) => npm)]);
  const workspace = new Workspace(temp, join(tools, 'bin'));
  workspace.create(
    mergeAll(scenarios, ({ base }) => base),
    packages,
  );
  Object.assign(
    workspace.env,
    mergeAll(scenarios, ({ env }) => env?.(workspace.root)),
  );
  workspace.commit('Start', { '.codedecay/config.yml': mergedConfig(scenarios) });
  return workspace;
}

function printVersions({ toolAdapters }) {
  console.log('\nVersions');
  for (const { name, project, toolVersion } of toolAdapters) {
    console.log(`  ${name} on ${project}: ${toolVersion ?? 'not reported'}`);
  }
}
