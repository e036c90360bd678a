import { installCommand, listSome, parseConfig, UsageError, type Folder } from '@codedecay/core';
import {
  configFileIn,
  configSchema,
  findRootToSetUp,
  initConfig,
  openFolder,
  planChecks,
  registerNxPlugin,
  stagingEditor,
  type FileEdit,
  type Initialized,
  type InitOptions,
} from '@codedecay/pipeline';
import { invoke } from './invoke';
import type { RunnerContext } from './task-runner';
import { findTurboFile, turboProjects, whyTooOld } from './turbo/config';
import { syncTurbo } from './turbo/sync';

type Missing = Pick<Initialized, 'packages' | 'commands'>;

export interface InitResult {
  changes: FileEdit[];
  notes: string[];
  /** The commands that install what is missing. `runInstallers` runs them. */
  installs: string[];
  missing: Missing;
  root: string;
}

/** Sets CodeDecay up in the workspace and its task runner. Nothing is written unless all of it can be. */
export function init(cwd: string, options: InitOptions & { dryRun?: boolean }): InitResult {
  const folder = openFolder(findRootToSetUp(cwd));
  if (!folder.has('package.json') && findTurboFile(folder))
    throw new UsageError(`${cwd} has no package.json. Name the top of the workspace.`);
  const editor = stagingEditor(folder);
  const { notes, ...missing } = initConfig(folder, editor, options);
  const tooOld = findTurboFile(folder) && whyTooOld(folder);
  if (folder.has('nx.json') && folder.installed('@codedecay/nx')) {
    registerNxPlugin(editor);
  } else if (tooOld) {
    notes.push(tooOld);
  } else if (findTurboFile(folder)) {
    const file = configFileIn(editor) ?? '';
    const workspace = {
      ...parseConfig(editor.read(file) ?? '', file, configSchema()),
      root: folder.workspaceRoot,
      folder,
      projects: turboProjects(folder),
    };
    syncTurbo(workspace, planChecks(workspace), editor);
    notes.push(
      'Run "codedecay init" again after you add a package or change which checks run, so that Turborepo caches them.',
    );
  } else if (folder.has('nx.json')) {
    notes.push('Install @codedecay/nx and run init again, so that Nx caches the checks.');
  }

  const changes = editor.apply(options.dryRun);
  return { changes, notes, installs: installsOf(folder, missing), missing, root: folder.workspaceRoot };
}

function installsOf(folder: Folder, { packages, commands }: Missing): string[] {
  return [...(packages.length > 0 ? [installCommand(folder, packages)] : []), ...commands];
}

export function nameAndRange(argument: string): [name: string, range: string] {
  const [, name = argument, range] = /^(@?[^@]+)@?(.*)$/.exec(argument) ?? [];
  return [name, range || 'latest'];
}

export async function runInstallers(context: RunnerContext, missing: Missing): Promise<void> {
  // `npx` exports the lists of `.npmrc` as text. pnpm takes that for a changed setting, and stops to ask.
  const env = { npm_config_hoist_pattern: undefined, npm_config_public_hoist_pattern: undefined };
  for (const command of installsOf(context.folder, missing)) {
    context.output(`Running ${command}\n`);
    if (!(await invoke(context, command, process.env['npm_command'] ? { env } : {})))
      throw new UsageError(
        `The config is written, but "${command}" failed. Mend what it says, and run init again.`,
      );
  }
  // A folder remembers what it has read.
  const now = openFolder(context.folder.workspaceRoot);
  const absent = missing.packages.filter((one) => !now.installed(nameAndRange(one)[0]));
  const due =
    missing.commands.length > 0 ? initConfig(now, stagingEditor(now), { install: true }).commands : [];
  const again = installsOf(now, {
    packages: absent,
    commands: missing.commands.filter((one) => due.includes(one)),
  });
  if (again.length > 0)
    throw new UsageError(
      `The config is written, but the package manager ended without installing ${listSome(absent) || 'all that is needed'}. It does that under NODE_ENV=production or omit=dev. With neither set, run this in a terminal: ${again.join(' && ')}`,
    );
}
