import { parseArgs } from 'node:util';
import { execPrefix, shellCommand, type Check, type Folder } from '@codedecay/core';
import type { ScopeRequest } from '@codedecay/pipeline';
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
  const options = { base: { type: 'string' }, head: { type: 'string' } } as const;
  const { values, positionals } = parseArgs({ args: argv.slice(2), options, strict: false });
  const flag = (name: 'base' | 'head') =>
    (typeof values[name] === 'string' && values[name]) || env[`NX_${name.toUpperCase()}`] || undefined;
  const [command = ''] = positionals;
  const isAffected = command.startsWith('affected');
  const legacy = (nxJson as { affected?: { defaultBase?: string } }).affected?.defaultBase;
  return {
    base: flag('base') ?? (isAffected ? (nxJson.defaultBase ?? legacy ?? 'main') : undefined),
    head: flag('head'),
    narrowed: (!isAffected && command !== 'run-many') || NARROWING_FLAGS.some((name) => name in values),
  };
}

/** A check is rerun through its project's gate, since only the gate judges. The cache spares its other checks. */
export function rerunCommand(
  workspace: Folder,
  gate: string,
  base?: string,
  check?: Pick<Check, 'project'>,
): string {
  const nx = [...execPrefix(workspace), 'nx'];
  if (!check)
    return shellCommand(
      base ? [...nx, 'affected', '-t', gate, `--base=${base}`] : [...nx, 'run-many', '-t', gate],
    );
  const variable = base ? `NX_BASE=${shellCommand([base])} ` : '';
  return `${variable}${shellCommand([...nx, 'run', `${check.project}:${gate}`])}`;
}
