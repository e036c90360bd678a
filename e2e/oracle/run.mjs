// Holds the mutants of a checkout's latest run against the truth: each is written into a fresh copy, where a
// command runs the tests. Nothing guards that copy, so use it on code that you have read.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createHash } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';

const USAGE = 'npm run oracle -- <checkout> --command <runs the tests> [--sample 250] [--seed 1]';
/** What the command has said of each mutant. It holds for as long as the checkout stays the same. */
const TRUTH = '.codedecay/oracle.json';
/** A mutant on which the command disagrees is run so often, since the tests may notice it only by chance. */
const REPEATS = 20;
const TESTS_PASS = { survived: true, 'no-coverage': true, killed: false, timeout: false };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    command: { type: 'string' },
    sample: { type: 'string', default: '250' },
    seed: { type: 'string', default: '1' },
  },
});
if (positionals.length !== 1 || !values.command) throw new Error(`Usage: ${USAGE}`);
const checkout = resolve(positionals[0]);

const mutants = globSync('.codedecay/local/checks/*.{stryker,mutation}/evidence.json', {
  cwd: checkout,
  absolute: true,
})
  .map((path) => JSON.parse(readFileSync(path, 'utf8')).content)
  .flatMap((evidence) => evidence.mutants ?? []);
if (mutants.length === 0)
  throw new Error(`The latest run in ${checkout} has no mutants. Run the gate first.`);

const nameOf = ({ file, line, column, mutator, replacement }) =>
  `${file}:${line}:${column} ${mutator} ${JSON.stringify(replacement)}`;
const rankOf = (mutant) =>
  createHash('sha256')
    .update(`${values.seed} ${nameOf(mutant)}`)
    .digest('hex');
const sample = mutants
  .filter(
    ({ status, file, diff }) =>
      status in TESTS_PASS && !(file.endsWith('.go') && diff.after.endsWith('characters cut]')),
  )
  .sort((a, b) => rankOf(a).localeCompare(rankOf(b)))
  .slice(0, Number(values.sample));

/** It shares no code with the engine, so that it cannot share a mistake. */
function planted(text, { line, column, endLine, endColumn, mutator, replacement, file, diff }) {
  const lines = text.split(/(?<=\n)/);
  // Only the diff holds what Go needs besides the replacement, in order to compile.
  if (file.endsWith('.go')) return lines.toSpliced(line - 1, endLine - line + 1, `${diff.after}\n`).join('');
  const offsetOf = (row, place) => lines.slice(0, row - 1).join('').length + place - 1;
  // Stryker prints the comment after an expression with it.
  const ended = / \/\/ .*$/.test(replacement) ? `${replacement}\n` : replacement;
  const written = mutator === 'LogicalOperator' ? `(${ended})` : ended;
  return text.slice(0, offsetOf(line, column)) + written + text.slice(offsetOf(endLine, endColumn));
}

const folder = mkdtempSync(join(realpathSync(tmpdir()), 'codedecay-oracle-'));
const [copy, home, tmp] = ['copy', 'home', 'tmp'].map((name) => join(folder, name));
const copyFiles = (...flags) =>
  execa('rsync', ['-a', '--delete', '--exclude=/.codedecay/local', ...flags, `${checkout}/`, copy]);

function endGroup(leader) {
  try {
    process.kill(-leader, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

async function passes(mutant, timeout) {
  await copyFiles('--checksum', '--exclude=node_modules', '--exclude=/.git');
  for (const own of [home, tmp]) rmSync(own, { recursive: true, force: true });
  for (const own of [home, tmp]) mkdirSync(own);
  const path = mutant && join(copy, mutant.file);
  if (path) writeFileSync(path, planted(readFileSync(path, 'utf8'), mutant));
  const env = { HOME: home, TMPDIR: tmp, CI: 'true' };
  const options = { shell: true, cwd: copy, env, preferLocal: true, localDir: copy, stdio: 'ignore' };
  const run = execa(values.command, { ...options, reject: false, detached: true });
  // A worker in an endless loop outlives its runner, so the whole group is ended.
  const timer = timeout && setTimeout(endGroup, timeout, run.pid);
  const { exitCode } = await run;
  clearTimeout(timer);
  return exitCode === 0;
}

try {
  await copyFiles();
  const started = performance.now();
  if (!(await passes())) throw new Error(`"${values.command}" fails in a copy with no mutant.`);
  const timeout = 3 * (performance.now() - started) + 5000;

  const wrong = { 'false kills': 0, 'false survivors': 0, unsteady: 0 };
  const kept = join(checkout, TRUTH);
  const truth = existsSync(kept) ? JSON.parse(readFileSync(kept, 'utf8')) : {};
  for (const mutant of sample) {
    // A condition and its first operand start in the same place.
    const whole = `${nameOf(mutant)} up to ${mutant.endLine}:${mutant.endColumn}`;
    const name = `${values.command} ${whole}`;
    if (truth[name] !== TESTS_PASS[mutant.status]) truth[name] = await passes(mutant, timeout);
    writeFileSync(kept, JSON.stringify(truth));
    if (truth[name] === TESTS_PASS[mutant.status]) continue;
    let times = 0;
    for (let run = 0; run < REPEATS; run++) times += Number((await passes(mutant, timeout)) === truth[name]);
    console.log(`The tests disagree with "${mutant.status}" in ${times} of ${REPEATS} more runs: ${whole}`);
    if (times < REPEATS) wrong.unsteady++;
    else wrong[TESTS_PASS[mutant.status] ? 'false survivors' : 'false kills']++;
  }
  const steps = {};
  for (const { status, step = 'memory or the trace' } of mutants) {
    const name = status === 'undecided' ? 'no result' : step;
    steps[name] = (steps[name] ?? 0) + 1;
  }
  console.log({ mutants: mutants.length, 'decided by': steps, sample: sample.length, ...wrong });
  process.exitCode = Object.values(wrong).some(Boolean) ? 1 : 0;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
