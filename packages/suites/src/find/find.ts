import { groupBy, type Folder, type Suite, type Target } from '@codedecay/core';
import { runnerOf, testRunners } from '../runners/registry';
import type { TestRunner } from '../runners/test-runner';
import { namesUnitTests } from '../runners/names';
import { runsSomething, suitesOfTarget, toSuite } from './read-target';

/** What the config says about a project's suites: `coverage.targets` and `coverage.runners`. */
export interface SuiteChoice {
  targets?: string[];
  runners?: 'all' | string[];
}

type Targets = Record<string, Target>;

/** How a project runs its tests: its targets and scripts say, else its config files, else its dependencies. */
export function findSuites(project: Folder, targets: Targets, choice: SuiteChoice = {}): Suite[] {
  if (choice.targets) return distinct(choice.targets.flatMap((name) => chosenSuites(name, project, targets)));
  const { runners = 'all' } = choice;
  const isOn = (runner: TestRunner) => runners === 'all' || runners.includes(runner.name);
  const ofTargets = (names: string[]) =>
    names.flatMap((name) => suitesOfTarget(name, project, targets)).filter((suite) => isOn(runnerOf(suite)));

  // Beside a `test` that runs tests, names such as `test:ci` are variations of it, or suites that need more.
  const main = ofTargets(['test']);
  const names = Object.keys({ ...project.manifest.scripts, ...targets }).filter(namesUnitTests);
  const suites = main.length > 0 ? main : ofTargets(names.sort((a, b) => a.length - b.length));

  const isNeeded = (runner: TestRunner) =>
    isOn(runner) &&
    !suites.some((suite) => runnerOf(suite).languages.some((one) => runner.languages.includes(one)));
  const add = (runner: TestRunner, source: string) => {
    const step = { runner, cwd: project.root, args: [], before: [], launcher: [], env: {} };
    suites.push(toSuite(step, { name: source, source }, inferredTarget(runner, project, targets), project));
  };
  for (const runner of testRunners) {
    const config = isNeeded(runner) && runner.findConfig?.(project);
    if (config) add(runner, config);
  }
  for (const runner of runsSomething('test', project, targets) ? [] : testRunners) {
    if (runner.canBeCut && isNeeded(runner) && project.dependencies.includes(runner.name))
      add(runner, 'package.json');
  }
  return distinct(suites);
}

function chosenSuites(name: string, project: Folder, targets: Targets): Suite[] {
  const suites = suitesOfTarget(name, project, targets);
  // One entry may serve projects that each have only some of its targets.
  if (suites.length > 0 || !(name in targets || name in project.manifest.scripts)) return suites;
  const inferred = runsSomething(name, project, targets)
    ? []
    : findSuites(project, { test: targets[name] ?? {} });
  if (inferred.length > 0) return inferred;
  const [runner] = testRunners as [TestRunner];
  const step = { runner, cwd: project.root, args: [], before: [], launcher: [], env: {} };
  const problem = 'it starts no test runner that CodeDecay knows';
  return [{ ...toSuite(step, { name, source: `the target ${name}` }, {}, project), problem }];
}

/** Nx's plugins make a target of a config file, under a name that `nx.json` may choose. */
function inferredTarget({ name }: TestRunner, { workspace }: Folder, targets: Targets): Target {
  const plugins = [workspace.json('nx.json')?.['plugins'] ?? []].flat() as {
    plugin?: string;
    options?: Record<string, string>;
  }[];
  const { options } = plugins.find((entry) => entry?.plugin?.startsWith(`@nx/${name.slice(0, 4)}`)) ?? {};
  return targets[options?.['testTargetName'] ?? options?.['targetName'] ?? 'test'] ?? {};
}

/** Targets that differ only in flags that we replace, or in how they print, run the same tests. */
function distinct(suites: Suite[]): Suite[] {
  const keyOf = ({
    runner,
    cwd,
    configFile,
    start,
    args,
    env,
    options: { measurer, ...options } = {},
  }: Suite) =>
    JSON.stringify([
      runner,
      cwd,
      start,
      configFile,
      args.filter((arg) => !HOW_IT_RUNS.test(arg)),
      env,
      options,
    ]);
  return [...groupBy(suites, keyOf).values()].flatMap((same) => same.slice(0, 1));
}

const HOW_IT_RUNS = /^(--(ci|silent|verbose|colors?|runInBand|maxWorkers|bail|forceExit|logHeapUsage)\b|-i$)/;
