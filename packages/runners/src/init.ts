import { installCommand, parseConfig, UsageError } from '@codedecay/core';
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
  type InitOptions,
} from '@codedecay/pipeline';
import { invoke } from './invoke';
import type { RunnerContext } from './task-runner';
import { findTurboFile, turboProjects, whyTooOld } from './turbo/config';
import { syncTurbo } from './turbo/sync';

export interface InitResult {
  changes: FileEdit[];
  notes: string[];
  /** The commands that install what is missing. `runInstallers` runs them. */
  installs: string[];
  root: string;
}

/** Sets CodeDecay up in the workspace and its task runner. Nothing is written unless all of it can be. */
export function init(cwd: string, options: InitOptions & { dryRun?: boolean }): InitResult {
  const folder = openFolder(findRootToSetUp(cwd));
  if (!folder.has('package.json') && findTurboFile(folder))
    throw new UsageError(`${cwd} has no package.json. Name the top of the workspace.`);
  const editor = stagingEditor(folder);
  const { notes, packages, commands } = initConfig(folder, editor, options);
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
  const installs = [...(packages.length > 0 ? [installCommand(folder, packages)] : []), ...commands];
  return { changes, notes, installs, root: folder.workspaceRoot };
}

export async function runInstallers(context: RunnerContext, commands: string[]): Promise<void> {
  for (const command of commands) {
    context.output(`Running ${command}\n`);
    if (!(await invoke(context, command)))
      throw new UsageError(
        `The config is written, but "${command}" failed. Mend what it says, and run init again.`,
      );
  }
}
