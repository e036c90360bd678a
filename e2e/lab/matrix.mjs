// Runs the scenarios in every combination of lab.config.json, or in those that are named.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { newRunFolder } from './global-setup.mjs';
import { loadManifest, REPOSITORY } from './manifest.mjs';
import { resolvePlan } from './plan.mjs';

const manifest = loadManifest();
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(manifest.combinations);
const plans = names.map((name) => resolvePlan(manifest, name));
const folder = newRunFolder();
const outcomes = [];

for (const { name } of plans) {
  console.log(`\n${name}`);
  const archive = join(folder, name);
  const results = join(archive, 'results.json');
  const jest = [
    '--experimental-vm-modules',
    '--no-warnings',
    'node_modules/jest/bin/jest.js',
    '--selectProjects=e2e',
  ];
  const env = { LAB_COMBINATION: name, LAB_ARCHIVE: archive };
  const { exitCode } = await execa('node', [...jest, '--verbose', '--json', `--outputFile=${results}`], {
    cwd: REPOSITORY,
    env,
    stdio: 'inherit',
    reject: false,
  });

  const read = (file) =>
    existsSync(join(archive, file)) ? JSON.parse(readFileSync(join(archive, file), 'utf8')) : {};
  const {
    numPassedTests: passed = 0,
    numFailedTests = 0,
    numPendingTests: skipped = 0,
  } = read('results.json');
  // A failed install or a leftover process fails no test, but is a failure.
  outcomes.push({
    name,
    passed,
    failed: Math.max(numFailedTests, exitCode === 0 ? 0 : 1),
    skipped,
    versions: read('versions.json'),
  });
}

writeFileSync(join(folder, 'report.json'), `${JSON.stringify(outcomes, null, 2)}\n`);
console.table(outcomes, ['name', 'passed', 'failed', 'skipped']);
const total = (key) => outcomes.reduce((sum, outcome) => sum + outcome[key], 0);
console.log(
  `The run is in ${folder}.\n${total('passed')} passed, ${total('failed')} failed, ${total('skipped')} skipped`,
);
process.exitCode = total('failed') > 0 ? 1 : 0;
