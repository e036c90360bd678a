import { parseConfig, readTextIfPresent, UsageError, writeAtomically } from '@codedecay/core';
import {
  configFileIn,
  configSchema,
  initConfig,
  openFolder,
  planChecks,
  registerNxPlugin,
  type Editor,
} from '@codedecay/pipeline';
import { findTurboFile, turboProjects } from './turbo/config';
import { syncTurbo } from './turbo/sync';

export interface InitResult {
  changes: { file: string; before?: string; after: string }[];
  notes: string[];
}

/** Sets CodeDecay up in the workspace and its task runner. Nothing is written unless all of it can be. */
export function init(cwd: string, options: { allowCommands?: boolean; dryRun?: boolean }): InitResult {
  const folder = openFolder(cwd);
  if (!folder.has('package.json') && findTurboFile(folder))
    throw new UsageError(`${cwd} has no package.json. Name the top of the workspace.`);
  const onDisk = (file: string) => readTextIfPresent(folder.path(file));
  const written = new Map<string, string>();
  const editor: Editor = {
    read: (file) => written.get(file) ?? onDisk(file),
    write: (file, text) => written.set(file, text),
  };

  const notes = initConfig(folder, editor, options);
  if (folder.has('nx.json') && folder.installed('@codedecay/nx')) {
    registerNxPlugin(editor);
  } else if (findTurboFile(folder)) {
    const file = configFileIn(editor) ?? '';
    const workspace = {
      ...parseConfig(editor.read(file) ?? '', file, configSchema()),
      root: folder.workspaceRoot,
      folder,
      projects: turboProjects(folder),
    };
    syncTurbo(workspace, planChecks(workspace), editor);
    notes.push('Run "codedecay init" again after you add a package or change which checks run.');
  } else if (folder.has('nx.json')) {
    notes.push('Install @codedecay/nx and run init again, so that Nx caches the checks.');
  }

  const changes = [...written]
    .map(([file, after]) => ({ file, before: onDisk(file), after }))
    .filter(({ before, after }) => before !== after);
  if (!options.dryRun) for (const { file, after } of changes) writeAtomically(folder.path(file), after);
  return { changes, notes };
}
