import { posix } from 'node:path';
import {
  execPrefix,
  inFolder,
  installCommand,
  languageOf,
  referencedFiles,
  shellCommand,
  unique,
  withVariables,
  type Folder,
  type Step,
  type Suite,
} from '@codedecay/core';
import { SCRATCH, type SuiteContext } from '../context';
import { runnerOf } from '../runners/registry';
import type { InstallProblem, SuiteRun } from '../runners/test-runner';

/**
 * Starting a root config only to hear that a project has no tests would cost seconds for each such project.
 * And a generator leaves a `test` script where nobody has written a test or installed its runner.
 */
export function mayHaveTests(suite: Suite, project: Folder, ownFiles: () => string[]): boolean {
  const { cut, configFile } = suite;
  if (!cut && (project.root === '.' || !findInstallProblem(suite, project, false))) return true;
  const namesItsTests = /include|testMatch|testRegex/.test(project.workspace.read(configFile ?? '') ?? '');
  if (namesItsTests && cut && cut.root !== '.') return true;
  return ownFiles().some(
    (file) => languageOf(file) && /test|spec/i.test(posix.relative(project.root, file).replace(/vitest/, '')),
  );
}

/** What keeps a suite from starting, and how to mend it. */
export function findInstallProblem(
  suite: Suite,
  project: Folder,
  coverage = true,
): InstallProblem | undefined {
  const [runner, folder] = [runnerOf(suite), project.at(suite.cwd)];
  const missing = (runner.packages?.(suite, folder, coverage) ?? []).filter(
    (name) => !(runner.isInstalled?.(name, folder) ?? folder.installed(name)),
  );
  if (missing.length === 0) return runner.findProblem?.(suite, folder, coverage);
  const packages = missing.map((name) => runner.installAs?.(name, folder) ?? name);
  const home = runner.installIn?.(folder) ?? folder.workspace;
  const install = installCommand(home, packages);
  return {
    reason: `${missing.join(' and ')} ${missing.length > 1 ? 'are' : 'is'} not installed.`,
    install,
    remedy: home.root === '.' ? { packages } : { command: install },
  };
}

/** What belongs in the cache key of a check that runs these suites. */
export function keyOfSuites(
  suites: Suite[],
  project: Folder,
): { inputs: string[]; versions: Record<string, string>; versionCommand?: string } {
  const placed = suites.map((suite) => ({ suite, runner: runnerOf(suite), folder: project.at(suite.cwd) }));
  const isOutside = (file: string) => project.root === '.' || !file.startsWith(`${project.root}/`);
  const versionCommands = placed.flatMap(({ suite, runner, folder }) => {
    const command = runner.versionCommand?.(suite, folder);
    return command ? inFolder(suite.cwd, command) : [];
  });
  return {
    inputs: unique(
      placed.flatMap(({ suite, runner, folder }) => [
        ...(runner.inputs?.(suite, folder) ?? []),
        ...(suite.cwd === project.root ? [] : (runner.inputs?.(suite, project) ?? [])),
        ...referencedFiles(project.workspace, suite.configFile ? [suite.configFile] : []),
      ]),
    ).filter(isOutside),
    versions: Object.assign(
      {},
      ...placed.map(({ suite, runner, folder }) =>
        folder.installedVersions(runner.packages?.(suite, folder, true) ?? []),
      ),
    ),
    versionCommand: unique(versionCommands).join(' && ') || undefined,
  };
}

/** The whole line that runs a suite: the steps that its tests need, and then its test step. */
export function commandOf(run: SuiteRun): string {
  const { suite } = run;
  const runner = runnerOf(suite);
  const words = [...suite.launcher, ...(runner.prefix?.(run) ?? []), asStarted(suite, runner.command(run))];
  return [...suite.before, words.join(' ')].join(' && ');
}

function asStarted({ start }: Suite, step: string): string {
  return step.replace(/^\S+/, (program) => start ?? program);
}

/** The same as people are shown it. */
export function shownCommand(
  suite: Suite,
  project: Folder,
  shape: Pick<SuiteRun, 'coverage' | 'args'>,
): string {
  const command = commandOf({ ...shape, suite, folder: project.at(suite.cwd), out: SCRATCH });
  return inFolder(posix.relative(project.root, suite.cwd), command);
}

/** What a check that tries faults runs. */
export function shownCommands(suites: Suite[], project: Folder): string {
  return (
    suites.map((suite) => shownCommand(suite, project, { coverage: false, args: [] })).join('; ') ||
    "other projects' suites"
  );
}

/** What a person types at the top of the workspace to run some of a suite's test files, or all. */
export function handCommand(suite: Suite, { check, folder }: SuiteContext, files: string[] = []): string {
  const runner = runnerOf(suite);
  const chosen = canSelect(suite) ? files.map((file) => posix.relative(suite.cwd, file)) : [];
  const step = runner.handCommand?.(suite, chosen) ?? [runner.name, ...suite.args].join(' ');
  const isBinary = !suite.start && runner.packages?.(suite, folder, false).length;
  const prefix = isBinary ? execPrefix(folder.workspace) : [];
  const words = [...prefix, ...suite.launcher, asStarted(suite, step), shellCommand(check.suiteArgs ?? [])];
  const line = withVariables(suite.env, words.filter(Boolean).join(' '));
  return inFolder(suite.cwd, [...suite.before, line].join(' && '));
}

export function warmStepsOf(suite: Suite, workspace: Folder): Step[] {
  return runnerOf(suite).warmSteps?.(suite, workspace.at(suite.cwd)) ?? [];
}

export function canSelect(suite: Suite): boolean {
  return !suite.problem && (runnerOf(suite).canSelect?.(suite) ?? true);
}
