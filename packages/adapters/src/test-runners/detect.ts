import { outsideInputs, parseCommands, type Folder, type Word } from '@codedecay/core';
import { jest } from './jest';
import { nodeTest } from './node-test';
import type { RunnerName, RunnerSetup, TestRunner } from './test-runner';
import { vitest } from './vitest';

export const testRunners: Record<RunnerName, TestRunner> = { vitest, jest, 'node-test': nodeTest };

/** Flags of a `test` script that ours replace, with those that take a value in the second group. */
const REPLACED_FLAG =
  /^--?(watch(All)?|w|run|ui|json|passWithNoTests|coverage(\.\w+)?|collectCoverage|experimental-test-coverage|(reporters?|outputFile\S*?|coverage(Reporters|Directory|Threshold)|test-reporter(-destination)?))(=|$)/;

/** Root files that runners and their transformers find by themselves, without a config naming them. */
const IMPLICIT_ROOT_FILES =
  /^(package\.json|tsconfig(\.base)?\.json|babel\.config\.\w+|\.babelrc.*|\.swcrc|\.c8rc(\.json)?|\.nycrc.*)$/;
const PROJECT_CONFIG_FILES =
  /^(tsconfig.*\.json|babel\.config\.\w+|\.babelrc.*|.*\.swcrc|vite\.config\.\w+)$/;

/** How a project runs its tests: its `test` script says, else a config file, else its own dependencies. */
export function detectTestRunner(folder: Folder): RunnerSetup | undefined {
  const runners = Object.values(testRunners);
  const withConfig = runners.find((runner) => runner.findConfig(folder));
  const asDependency = runners.find(({ name }) => folder.dependencies.includes(name));
  const fromScript = setupFromScript(folder);
  const runner = fromScript ? testRunners[fromScript.runner] : (withConfig ?? asDependency);
  if (!runner) return undefined;

  const configFile = fromScript?.configFile ?? runner.findConfig(folder);
  return {
    runner: runner.name,
    source: fromScript?.source ?? configFile ?? 'package.json',
    configFile,
    flags: fromScript?.flags ?? [],
    env: { ...runner.env?.(folder, configFile), ...fromScript?.env },
  };
}

/** A config at the top of a monorepo that only gathers the projects' own. */
export function onlyAggregates(folder: Folder, { configFile }: RunnerSetup): boolean {
  const config = configFile && folder.read(configFile);
  return folder.isMonorepoRoot && /\b(projects|workspace)["']?\s*:/.test(config ?? '');
}

/** The files outside the project that its test run reads. */
export function runnerInputs(folder: Folder, { runner, configFile }: RunnerSetup): string[] {
  const { workspace } = folder;
  // Without a config of its own, Vitest takes the nearest one above.
  const inherited = configFile ? undefined : testRunners[runner].findConfig(workspace);
  const rootFiles = [...workspace.find(IMPLICIT_ROOT_FILES), ...(inherited ? [inherited] : [])];
  return [
    ...rootFiles,
    ...outsideInputs(folder, [...(configFile ? [configFile] : []), ...folder.find(PROJECT_CONFIG_FILES)]),
    ...(inherited
      ? outsideInputs(folder, [`${'../'.repeat(folder.root.split('/').length)}${inherited}`])
      : []),
  ];
}

function setupFromScript(folder: Folder): RunnerSetup | undefined {
  const commands = parseCommands(folder.manifest.scripts['test'] ?? '');
  for (const { words, assignments } of 'error' in commands ? [] : commands) {
    const values = words.map(({ value }) => value);
    for (const { name, argumentsIn } of Object.values(testRunners)) {
      const start = argumentsIn(values);
      if (start === undefined) continue;
      const args = values.slice(start);
      const configFile = args
        .map((arg, at) => (/^(-c|--config)$/.test(arg) ? args[at + 1] : /^--config=(.+)/.exec(arg)?.[1]))
        .find(Boolean);
      const env = variablesOf(assignments, values.slice(0, start));
      return {
        runner: name,
        source: 'package.json#scripts.test',
        configFile,
        flags: keptFlags(words.slice(start)),
        env,
      };
    }
  }
  return undefined;
}

/** Variables set in front of the runner, by the shell, by `cross-env`, or as flags of a `node` that starts it. */
function variablesOf(assignments: Record<string, Word>, launcher: string[]): Record<string, string> {
  const pairs = [
    ...Object.entries(assignments).map(([name, { value }]) => [name, value]),
    ...launcher.flatMap((word) => (/^\w+=/.test(word) ? [word.split(/=(.*)/s, 2)] : [])),
  ];
  const env = Object.fromEntries(
    pairs.map(([name, value = '']) => [name, value.replace(/\$\{?\w+\}?/g, '').trim()]),
  );
  const nodeFlags = launcher[0] === 'node' ? launcher.filter((word) => word.startsWith('--')) : [];
  return nodeFlags.length > 0 ? { ...env, NODE_OPTIONS: nodeFlags.join(' ') } : env;
}

function keptFlags(words: Word[]): string[] {
  const takesNextWord = (word?: Word) => {
    const match = REPLACED_FLAG.exec(word?.value ?? '');
    return match?.[4] !== undefined && !match[0].endsWith('=');
  };
  return words
    .filter((word, at) => !REPLACED_FLAG.test(word.value) && !takesNextWord(words[at - 1]))
    .map(({ text }) => text);
}
