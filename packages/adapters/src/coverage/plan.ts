import { unique, type AdapterSettings, type Folder, type Target } from '@codedecay/core';
import { SCRATCH, type ToolPlan } from '../adapter';
import { detectTestRunner, runnerInputs, testRunners } from '../test-runners/detect';
import { runnerVersions } from '../test-runners/run-tests';
import type { RunnerSetup } from '../test-runners/test-runner';

export type CoveragePlan =
  | { mode: 'runner'; setup: RunnerSetup; args: string[] }
  | { mode: 'reports'; command?: string; fromTarget?: string; patterns: string[]; areGuessed: boolean };

interface Context {
  folder: Folder;
  settings: AdapterSettings & { reportPaths?: string[]; fromTarget?: string };
  allowCommands: boolean;
  targets: Record<string, Target>;
}

const USUAL_FILES = [
  'coverage/coverage-final.json',
  'coverage-final.json',
  'coverage/lcov.info',
  'lcov.info',
];
const USUAL_FOLDERS = ['coverage', '.v8-coverage', '.nyc_output'];

export function planCoverage({ folder, settings, allowCommands, targets }: Context): ToolPlan<CoveragePlan> {
  const { command, reportPaths, fromTarget, args = [] } = settings;
  const setup = detectTestRunner(folder);
  const fromRunner = setup && {
    inputs: runnerInputs(folder, setup),
    versions: runnerVersions(folder, setup),
  };

  if (setup && allowCommands && !command && !reportPaths && !fromTarget) {
    return {
      command: testRunners[setup.runner].command(setup, { out: SCRATCH, coverage: true, args }),
      plan: { mode: 'runner', setup, args },
      cache: true,
      runsTests: true,
      ...fromRunner,
    };
  }

  const targetOutputs = (fromTarget && targets[fromTarget]?.outputs) || [];
  const patterns = reportPaths ?? unique([...targetOutputs, ...usualPlaces(folder)]);
  const plan = { mode: 'reports', command, fromTarget, patterns, areGuessed: !reportPaths } as const;
  return command
    ? { command, plan, cache: true, runsTests: true, ...fromRunner }
    : {
        command: 'collect coverage artifacts',
        plan,
        cache: false,
        dependsOn: fromTarget ? [fromTarget] : [],
      };
}

function usualPlaces(folder: Folder): string[] {
  const own = [...USUAL_FILES, ...USUAL_FOLDERS].map((path) => folder.relative(path));
  // Nx's generators send each project's coverage to `coverage/<root>`, and a root run writes one report.
  return folder.root === '.' ? own : [...own, `coverage/${folder.root}`, ...USUAL_FILES];
}
