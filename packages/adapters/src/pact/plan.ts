import { posix } from 'node:path';
import { packageManagerOf, shellCommand, type AdapterSettings, type Folder } from '@codedecay/core';
import { SCRATCH, type ToolPlan } from '../adapter';
import { detectTestRunner, runnerInputs, testRunners } from '../test-runners/detect';
import { runnerVersions } from '../test-runners/run-tests';
import type { RunnerSetup } from '../test-runners/test-runner';
import { ownPackages, PACKAGE, SCRIPT } from './detect';

export type PactPlan =
  | { mode: 'command' | 'script'; command: string }
  | { mode: 'runner'; setup: RunnerSetup; args: string[] }
  | { mode: 'none' };

export function planPact({
  folder,
  settings,
}: {
  folder: Folder;
  settings: AdapterSettings;
}): ToolPlan<PactPlan> {
  const { command, args = [] } = settings;
  const setup = detectTestRunner(folder);
  const { scripts } = folder.manifest;
  const common = {
    cache: true,
    runsTests: true,
    usesPort: true,
    inputs: [...pactFileGlobs(folder), ...(setup ? runnerInputs(folder, setup) : [])],
    versions: {
      ...folder.installedVersions([PACKAGE, ...ownPackages(folder)]),
      ...(setup && runnerVersions(folder, setup)),
    },
  };
  if (command) return { ...common, command, plan: { mode: 'command', command } };

  if (setup && !scripts[SCRIPT]) {
    const shown = testRunners[setup.runner].command(setup, {
      out: SCRATCH,
      coverage: false,
      args: [...args, '<pact tests>'],
    });
    return { ...common, command: shown, plan: { mode: 'runner', setup, args } };
  }
  const script = [SCRIPT, 'test'].find((name) => scripts[name]);
  const manager = packageManagerOf(folder.workspace);
  const separator = manager === 'npm' && args.length > 0 ? ['--'] : [];
  const line = shellCommand([manager, 'run', script ?? SCRIPT, ...separator, ...args]);
  return { ...common, command: line, plan: script ? { mode: 'script', command: line } : { mode: 'none' } };
}

/**
 * A provider reads pact files that lie with its consumers, on which it has no dependency. Only its test code
 * says which, so these are their usual places, and `collect` refuses a file that none of them covers.
 */
function pactFileGlobs({ root }: Folder): string[] {
  const name = posix.basename(root);
  const byProvider = /^\w[\w.-]*$/.test(name) ? [`**/*-${name}.json`] : [];
  return ['**/pacts/**/*.json', '**/pact/**/*-*.json', '**/contracts/**/*-*.json', ...byProvider];
}
