import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

const given = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'codedecay-results-'));

async function runJest(name, args, options) {
  const file = join(folder, `${name}.json`);
  const jest = [
    '--experimental-vm-modules',
    '--no-warnings',
    'node_modules/jest/bin/jest.js',
    '--json',
    `--outputFile=${file}`,
  ];
  const { exitCode, all } = await execa(process.execPath, [...jest, ...args], { reject: false, ...options });
  if (all) console.error(all);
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
    failed: Math.max(numFailedTests + numRuntimeErrorTestSuites, exitCode === 0 ? 0 : 1),
  };
}

// Side by side, since each starts with installs that leave a core idle.
const runs = await Promise.all([
  runJest('baseline', given, { stdio: 'inherit' }),
  ...(given.length > 0
    ? []
    : [runJest('oldest', ['--selectProjects=e2e'], { all: true, env: { LAB_COMBINATION: 'nx22-smoke' } })]),
]);
rmSync(folder, { recursive: true });

const [passed, failed, skipped] = ['passed', 'failed', 'skipped'].map((key) =>
  runs.reduce((sum, run) => sum + run[key], 0),
);
console.log(`${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`);
process.exitCode = failed > 0 ? 1 : 0;
