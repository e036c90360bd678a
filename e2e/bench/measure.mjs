import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);

/** Node cannot read another process's CPU time or peak memory, and Python is needed for diff-cover anyway. */
const WITH_USAGE = `import json, os, subprocess, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[2], shell=True).pid, 0)
json.dump({"seconds": time.perf_counter() - started, "cpu": usage.ru_utime + usage.ru_stime, "memory": usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), "exitCode": os.waitstatus_to_exitcode(status)}, open(sys.argv[1], "w"))`;

function runOnce({ sandbox, command, env = {} }) {
  const file = join(sandbox.folder, 'usage.json');
  const options = {
    cwd: sandbox.root,
    env: { ...sandbox.env, ...env },
    extendEnv: false,
    all: true,
    stdin: 'ignore',
    maxBuffer: 1e9,
  };
  const { all } = execaSync('python3', ['-c', WITH_USAGE, file, command], options);
  return { ...JSON.parse(readFileSync(file, 'utf8')), output: all };
}

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/**
 * Runs the sides in turn, and returns each one's medians. A side is `{ sandbox, command, answer }`, with
 * optional `env` and `before`. Every run of every side must give the same answer.
 */
export function compare(sides, { warmUp = true } = {}) {
  const runs = sides.map(() => []);
  const answers = new Set();
  for (let round = warmUp ? -1 : 0; round < ROUNDS; round++) {
    for (const [at, side] of sides.entries()) {
      side.before?.();
      const run = runOnce(side);
      if (round < 0) continue;
      runs[at].push(run);
      answers.add(JSON.stringify(side.answer(run)));
      if (answers.size > 1)
        throw new Error(
          `The sides disagree: ${[...answers].join(' and ')}.\n${side.command} printed:\n${run.output.slice(-2000)}`,
        );
    }
  }
  return runs.map((own) =>
    Object.fromEntries(['seconds', 'cpu', 'memory'].map((key) => [key, median(own.map((run) => run[key]))])),
  );
}

/** One line of the result. */
export function ratio(work, ours, theirs, target, key = 'seconds') {
  const format = (side) => (key === 'memory' ? `${Math.round(side[key])} MiB` : `${side[key].toFixed(2)} s`);
  const value = ours[key] / theirs[key];
  return {
    work,
    ours: format(ours),
    beside: format(theirs),
    ratio: Number(value.toFixed(2)),
    target,
    holds: target && value <= target,
  };
}

export const succeeds = ({ exitCode, output }) => {
  if (exitCode !== 0) throw new Error(`It exited with ${exitCode}:\n${output.slice(-2000)}`);
  return true;
};

export const gateSays = (sandbox, passed, cached) => (run) => {
  const { summary, toolAdapters } = sandbox.report();
  return succeeds(run) && summary.passed === passed && toolAdapters.every((entry) => entry.cached === cached);
};
