import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const given = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'codedecay-results-'));

function runJest(name, args, env = {}) {
  const file = join(folder, `${name}.json`);
  const jest = [
    '--experimental-vm-modules',
    '--no-warnings',
    'node_modules/jest/bin/jest.js',
    '--json',
    `--outputFile=${file}`,
  ];
  const { status } = spawnSync(process.execPath, [...jest, ...args], {
    stdio: 'inherit',
    env: { ...process.env, ...env },
  });
  // Jest writes no results when its set-up fails, and has said why.
  const results = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  const {
    numPassedTests: passed = 0,
    numPendingTests: skipped = 0,
    numFailedTests = 0,
    numRuntimeErrorTestSuites = 0,
  } = results;
  // A file that does not load, or a leftover process, fails no test but is a failure.
  return {
    passed,
    skipped,
    failed: Math.max(numFailedTests + numRuntimeErrorTestSuites, status === 0 ? 0 : 1),
  };
}

const runs = [runJest('baseline', given)];
if (given.length === 0)
  runs.push(runJest('oldest', ['--selectProjects=e2e'], { LAB_COMBINATION: 'nx22-smoke' }));
rmSync(folder, { recursive: true });

const [passed, failed, skipped] = ['passed', 'failed', 'skipped'].map((key) =>
  runs.reduce((sum, run) => sum + run[key], 0),
);
console.log(`${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`);
process.exitCode = failed > 0 ? 1 : 0;
