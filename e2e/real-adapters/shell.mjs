import { execaSync } from 'execa';

/** Runs a program to its end, whatever its exit code. `all` holds both of its outputs. */
export function attempt(program, args, { cwd, env } = {}) {
  return execaSync(program, args, { cwd, env, extendEnv: !env, all: true, reject: false, stdin: 'ignore' });
}

/** Runs a program that has to succeed, and returns its standard output. */
export function run(program, args, options) {
  const { failed, message, stdout } = attempt(program, args, options);
  if (failed) throw new Error(message);
  return stdout;
}

export function isOnPath(program) {
  return !attempt('sh', ['-c', 'command -v "$0"', program]).failed;
}
