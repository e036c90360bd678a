import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folder = mkdtempSync(join(tmpdir(), 'codedecay-results-'));
const resultsFile = join(folder, 'results.json');
const jest = [
  '--experimental-vm-modules',
  '--no-warnings',
  'node_modules/jest/bin/jest.js',
  '--json',
  `--outputFile=${resultsFile}`,
];
const { status } = spawnSync(process.execPath, [...jest, ...process.argv.slice(2)], {
  stdio: 'inherit',
});

try {
  // Jest writes no results when its set-up fails, and has said why.
  console.log(
    existsSync(resultsFile) ? tally(JSON.parse(readFileSync(resultsFile, 'utf8'))) : '0 passed, 1 failed',
  );
} finally {
  rmSync(folder, { recursive: true });
}
process.exitCode = status ?? 1;

function tally(results) {
  // A file that does not load, or a leftover process, fails no test but is a failure.
  const failed = Math.max(results.numFailedTests + results.numRuntimeErrorTestSuites, status === 0 ? 0 : 1);
  const skipped = results.numPendingTests > 0 ? `, ${results.numPendingTests} skipped` : '';
  return `${results.numPassedTests} passed, ${failed} failed${skipped}`;
}
