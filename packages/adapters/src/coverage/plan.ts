import { unique, type AdapterSettings, type Folder, type Suite, type Target } from '@codedecay/core';
import { keyOfSuites, shownCommand } from '@codedecay/suites';
import type { ToolPlan } from '../adapter';

export interface ReportsPlan {
  mode: 'reports';
  allowCommands: boolean;
  command?: string;
  fromTarget?: string;
  /** The target is cached, and lists no outputs that a cache hit would bring back. */
  lacksOutputs?: boolean;
  patterns: string[];
  areGuessed: boolean;
}

export type CoveragePlan = { mode: 'suites' } | ReportsPlan;

interface Context {
  folder: Folder;
  settings: AdapterSettings & { reportPaths?: string[]; fromTarget?: string; retries?: number };
  allowCommands: boolean;
  targets: Record<string, Target>;
  suites: Suite[];
}

const USUAL_FILES = [
  'coverage/coverage-final.json',
  'coverage-final.json',
  'coverage/lcov.info',
  'lcov.info',
];
const USUAL_FOLDERS = ['coverage', '.v8-coverage', '.nyc_output'];

export function planCoverage({
  folder,
  settings,
  allowCommands,
  targets,
  suites,
}: Context): ToolPlan<CoveragePlan> {
  const { command, reportPaths, fromTarget, retries = 1, args = [] } = settings;
  if (suites.length > 0 && allowCommands && !command && !reportPaths && !fromTarget) {
    return {
      command: suites.map((suite) => shownCommand(suite, folder, { coverage: 'own', args })).join('; '),
      plan: { mode: 'suites' },
      cache: true,
      runsTests: true,
      suites,
      retries,
      ...keyOfSuites(suites, folder),
    };
  }

  const target = fromTarget ? targets[fromTarget] : undefined;
  const plan: ReportsPlan = {
    mode: 'reports',
    allowCommands,
    command,
    fromTarget,
    lacksOutputs: target?.cache && !target.outputs?.length,
    patterns: reportPaths ?? unique([...(target?.outputs ?? []), ...usualPlaces(folder)]),
    areGuessed: !reportPaths,
  };
  return command
    ? { command, plan, cache: true, runsTests: true, ...keyOfSuites(suites, folder) }
    : {
        command: 'collect coverage artifacts',
        onlyReads: true,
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
