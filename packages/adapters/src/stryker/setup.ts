import { posix } from 'node:path';
import { installCommand, type Folder, type Suite } from '@codedecay/core';
import { CORE, installAs, pluginOf, suitsNode } from './packages';

/** The names under which Stryker finds a config, in its own order. */
const CONFIG_FILES = ['stryker', '.stryker'].flatMap((name) =>
  ['conf', 'config'].flatMap((middle) =>
    ['json', 'js', 'mjs', 'cjs'].map((end) => `${name}.${middle}.${end}`),
  ),
);
const OFFICIAL_RUNNER = /^(jest|vitest|mocha|jasmine|karma|cucumber|tap)$/;

/** How Stryker runs in one project. It is JSON, and goes into cache keys. */
export interface StrykerSetup {
  /** The user's own Stryker config, relative to the project. */
  configFile?: string;
  /** Stryker's `testRunner`. Absent where the project shows no way to run tests. */
  runner?: string;
  /** The suite whose tests it runs. */
  tests?: Suite;
  /** That suite's config, relative to the project. */
  testsConfig?: string;
}

export function findSetup(folder: Folder, suites: Suite[]): StrykerSetup {
  const configFile = CONFIG_FILES.find((file) => folder.has(file));
  const tests = suites.find(({ cut, problem }) => (!cut || folder.root === '.') && !problem);
  const testsConfig = tests?.configFile && posix.relative(folder.root, tests.configFile);
  const own = tests?.runner === 'jest' || tests?.runner === 'vitest' ? tests.runner : undefined;
  if (!configFile)
    return { tests, testsConfig, runner: own ?? (folder.manifest.scripts['test'] ? 'command' : undefined) };

  // Only a guess from the text, for install hints. In the run, the config itself decides.
  const config = folder.read(configFile) ?? '';
  const named = /^(?:(?!\/\/).)*?\btestRunner["']?\s*:\s*["'`]([\w-]+)/m.exec(config)?.[1];
  const fallback =
    own && folder.installed(pluginOf(own)) && !config.includes('commandRunner') ? own : 'command';
  return { configFile, tests, testsConfig, runner: named ?? fallback };
}

/** The npm packages that a run needs, Stryker itself first. */
export function packagesOf({ runner = '', tests }: StrykerSetup): string[] {
  return [
    CORE,
    ...(OFFICIAL_RUNNER.test(runner) ? [pluginOf(runner)] : []),
    ...(tests?.runner === runner ? [runner] : []),
  ];
}

/** What keeps Stryker from starting here, and the command that mends it. */
export function findInstallProblem(
  folder: Folder,
  setup: StrykerSetup,
): { reason: string; install: string } | undefined {
  const needed = packagesOf(setup);
  const core = folder.installed(CORE);
  const problem = (reason: string, packages: string[]) => ({
    reason,
    install: installCommand(folder.workspace, installAs(packages, core)),
  });
  if (core && !suitsNode(core)) {
    return problem(
      `Stryker ${core} does not start on Node ${process.version}.`,
      needed.filter((name) => name !== setup.runner),
    );
  }
  const missing = needed.filter((name) => !folder.installed(name));
  if (missing.length === 0) return undefined;
  return problem(`${missing.join(' and ')} ${missing.length > 1 ? 'are' : 'is'} not installed.`, missing);
}
