import { isAbsolute, posix, relative, resolve } from 'node:path';
import { ancestorsOf, shellCommand, toPosix, unique, type Folder } from '@codedecay/core';
import type { PlanContext } from '../adapter';
import { rulesOfCommand } from './own-command';
import { findRules, RULE_PLACES } from './rules';
import type { settings } from './settings';

export interface SemgrepDetails {
  /** The default command's rules, relative to the workspace. */
  rules: string[];
}

const FLAGS = [
  '--json',
  '--metrics=off',
  '--disable-version-check',
  // Otherwise a rule's id starts with the path to its file, which differs from project to project.
  '--no-rewrite-rule-ids',
  // Only then does the report list the files that were too large to scan.
  '--verbose',
];

export function planSemgrep({ folder, settings: own }: PlanContext<typeof settings>) {
  const rules = own.command ? [] : own.config ? [own.config].flat() : findRules(folder);
  const configs = rules.length > 0 ? rules.map((path) => asArgument(folder, path)) : ['<local-config>'];
  const named = rulesOfCommand(own.command ?? '', folder);
  const places = [...rules, ...RULE_PLACES, ...named.paths];
  return {
    command: defaultCommand(configs, own.args),
    details: { rules } satisfies SemgrepDetails,
    cache: named.areAllKnown,
    inputs: unique([...places.flatMap(withContents), ...ignoreFiles(folder)]),
    versionCommand: 'semgrep --version --disable-version-check',
  };
}

export function defaultCommand(configs: string[], args: string[] = []): string {
  return shellCommand([
    'semgrep',
    'scan',
    ...configs.flatMap((path) => ['--config', path]),
    ...FLAGS,
    ...args,
  ]);
}

/** A bare name such as `p/x` or `secrets` would mean Semgrep's registry, even where that folder exists. */
function asArgument(folder: Folder, path: string): string {
  if (isAbsolute(path)) return path;
  const route = toPosix(relative(folder.path(), resolve(folder.workspaceRoot, path)));
  return route.startsWith('.') ? route : `./${route}`;
}

function withContents(path: string): string[] {
  return /\.(ya?ml|json|jsonnet)$/.test(path) ? [path] : [path, posix.join(path, '**')];
}

/** They decide which of the project's files are scanned. */
function ignoreFiles({ root }: Folder): string[] {
  return unique([root, ...ancestorsOf(root)]).flatMap((level) =>
    ['.semgrepignore', '.gitignore'].map((name) => posix.join(level, name)),
  );
}
