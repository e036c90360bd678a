import type { Folder, PathResolver, TestResult } from '@codedecay/core';

export type RunnerName = 'jest' | 'vitest' | 'node-test';

/** How one project runs its tests. It is JSON, and goes into cache keys. */
export interface RunnerSetup {
  runner: RunnerName;
  /** The file that shows it, relative to the project. */
  source: string;
  /** Relative to the project. */
  configFile?: string;
  /** Arguments from the project's `test` script, as shell text. */
  flags: string[];
  /** Variables that the runner needs. */
  env: Record<string, string>;
}

export interface TestRunner {
  name: RunnerName;
  title: string;
  /** The project's own config file for this runner. */
  findConfig(folder: Folder): string | undefined;
  /** The runner's arguments, if the words of a command start it. */
  argumentsIn(words: string[]): number | undefined;
  /** The npm packages that a run with coverage needs, the runner first. */
  packages(folder: Folder, setup: RunnerSetup): string[];
  /** The same as arguments to an installer, in versions that suit this Node. */
  installAs(folder: Folder, packages: string[]): string[];
  env?(folder: Folder, configFile?: string): Record<string, string>;
  /** Loaded into the runner as `reporter` in the output folder, to learn what its own reports leave out. */
  reporter: { file: string; source: string };
  /** Writes `tests.json` into `out` and, when asked, `coverage/coverage-final.json`. */
  command(setup: RunnerSetup, options: CommandShape): string;
  /** The arguments that make it run only these test files, given relative to the project. */
  select(files: string[]): string[];
  readTests(out: string, resolve: PathResolver): TestResult[];
  /** Tells the files, by absolute path, that the user's own coverage settings leave out. */
  readExclusions(out: string): (path: string) => boolean;
}

export interface CommandShape {
  out: string;
  coverage: boolean;
  /** More arguments, such as the test files to run. */
  args: string[];
}
