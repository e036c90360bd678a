import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { execPrefix, shellCommand, type Folder } from '@codedecay/core';
import type { RunRequest, ScopeRequest } from '@codedecay/pipeline';
import type { NxJsonConfiguration } from '@nx/devkit';

export interface CommandLine extends ScopeRequest {
  /** The user chose the projects or the files, so Nx may rightly leave a due check out. */
  narrowed: boolean;
}

const NARROWING_FLAGS = ['projects', 'p', 'exclude', 'files', 'stdin', 'uncommitted', 'untracked'];

/** Finds the base as Nx does. The environment is the task's own: a daemon's may be that of an earlier command. */
export function readCommandLine(
  argv: readonly string[],
  nxJson: NxJsonConfiguration,
  env = process.env,
): CommandLine {
  const { values, positionals } = parse(argv);
  const flag = (name: 'base' | 'head') =>
    (typeof values[name] === 'string' ? String(values[name]) : '') ||
    env[`NX_${name.toUpperCase()}`] ||
    undefined;
  const [command = ''] = positionals;
  const isAffected = command.startsWith('affected');
  const legacy = (nxJson as { affected?: { defaultBase?: string } }).affected?.defaultBase;
  return {
    base: flag('base') ?? (isAffected ? (nxJson.defaultBase ?? legacy ?? 'main') : undefined),
    head: flag('head'),
    narrowed: (!isAffected && command !== 'run-many') || NARROWING_FLAGS.some((name) => name in values),
  };
}

/** Nx counts a batch as one task, so the batch keeps to the user's limit itself. */
export function parallelismOf(
  argv: readonly string[],
  nxJson: NxJsonConfiguration,
  env = process.env,
): number | undefined {
  const { values } = parse(argv);
  const given = String(
    values['maxParallel'] ?? values['max-parallel'] ?? values['parallel'] ?? env['NX_PARALLEL'],
  );
  if (given.endsWith('%')) return Math.max(1, Math.floor((availableParallelism() * parseInt(given)) / 100));
  return given === 'false' ? 1 : Number(given) || nxJson.parallel;
}

/**
 * A check is rerun through its project's gate, since only the gate judges, or through the whole run where
 * other projects' tests count too. The cache spares the other checks.
 */
export function rerunCommand(workspace: Folder, gate: string, base?: string): RunRequest['rerun'] {
  const nx = [...execPrefix(workspace), 'nx'];
  const whole = shellCommand(
    base ? [...nx, 'affected', '-t', gate, `--base=${base}`] : [...nx, 'run-many', '-t', gate],
  );
  const variable = base ? `NX_BASE=${shellCommand([base])} ` : '';
  return (check, needsOtherProjects) =>
    !check || needsOtherProjects
      ? whole
      : `${variable}${shellCommand([...nx, 'run', `${check.project}:${gate}`])}`;
}

function parse(argv: readonly string[]) {
  // Nx reads `-t=a,b` as one flag with its value, where Node would see a group of short flags.
  const args = argv.slice(2).flatMap((arg) => (/^-\w=/.test(arg) ? [arg.slice(0, 2), arg.slice(3)] : arg));
  // `--parallel` may also stand alone.
  const takesValue = (name: string) =>
    !/^-/.test(args[args.indexOf(`--${name}`) + 1] ?? '-') || !args.includes(`--${name}`);
  const names = ['base', 'head', 'parallel', 'maxParallel', 'max-parallel'].filter(takesValue);
  return parseArgs({
    args,
    options: Object.fromEntries(names.map((name) => [name, { type: 'string' } as const])),
    strict: false,
  });
}
