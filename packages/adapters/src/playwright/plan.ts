import { posix } from 'node:path';
import { isUnder, outsideInputs, shellCommand, type AdapterSettings, type Folder } from '@codedecay/core';
import semver from 'semver';
import { SCRATCH, type ToolPlan } from '../adapter';
import { defaultConfigs, findConfigs, runnerPackage } from './detect';

export interface ConfigsPlan {
  /** Relative to the project. With none, Playwright runs on its own defaults. */
  configs: string[];
  /** The project's other configs, which nobody has asked for or ruled out. */
  passedOver: string[];
  args: string[];
}

export type PlaywrightPlan = ConfigsPlan | { command: string };

interface Context {
  folder: Folder;
  settings: AdapterSettings & { config?: string[] };
}

export function planPlaywright({ folder, settings }: Context): ToolPlan<PlaywrightPlan> {
  const { command, config, args = [] } = settings;
  const found = findConfigs(folder);
  const configs = config?.map((file) => posix.relative(folder.root, file)) ?? defaultConfigs(folder);
  const common = {
    cache: true,
    runsTests: true,
    usesPort: true,
    inputs: inputsOf(folder, command ? found : configs),
    versions: folder.installedVersions([runnerPackage(folder)]),
  };
  if (command) return { ...common, command, plan: { command } };

  const passedOver = config ? [] : found.filter((file) => !configs.includes(file));
  const plan = { configs, passedOver, args };
  const commands = runsOf(plan, folder, SCRATCH).map((run) => run.command);
  return { ...common, command: commands.join('; '), plan };
}

/** One run for each config, with a place of its own in `out`. */
export function runsOf({ configs, args }: ConfigsPlan, folder: Folder, out: string) {
  // A missing snapshot must fail, and not be written into the tree. The flag takes a value since 1.50.
  const version = semver.coerce(folder.installed(runnerPackage(folder)));
  const snapshots = version && semver.lt(version, '1.50.0') ? [] : ['--update-snapshots=none'];

  return (configs.length > 0 ? configs : [undefined]).map((config, at) => ({
    report: `${out}/report-${at + 1}.json`,
    config,
    command: shellCommand([
      ...['playwright', 'test', ...(config ? [`--config=${config}`] : [])],
      ...['--forbid-only', ...snapshots, ...args],
      ...['--reporter=list,json', `--output=${out}/results-${at + 1}`],
    ]),
  }));
}

function inputsOf(folder: Folder, configs: string[]): string[] {
  const testFolders = configs.flatMap((config) =>
    [...(folder.read(config) ?? '').matchAll(/\btestDir\s*:\s*["'`](\.\.[^"'`$]*)/g)].map(([, path = '']) =>
      folder.relative(posix.join(posix.dirname(config), path)),
    ),
  );
  return [
    ...outsideInputs(folder, [...configs, ...folder.find(/^tsconfig.*\.json$/)]),
    ...testFolders
      .filter((path) => !isUnder(folder.root, path) && !path.startsWith('..'))
      .map((path) => posix.join(path, '**')),
  ];
}
