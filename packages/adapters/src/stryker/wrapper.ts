import { realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { formatJson, toPosix, type Folder } from '@codedecay/core';
import { placeInside } from '../inside';
import { pluginOf } from './packages';
import { WRAPPER_FILE } from './plan';
import { formatMutationRange, type MutationRange } from './ranges';
import { prepareSandbox, type Sandbox } from './sandbox';
import type { StrykerSetup } from './setup';

/** Ranges by workspace-relative file. */
export type Targets = Record<string, MutationRange[]>;

/** The wrapper lists here the target files that the user's own `mutate` leaves out. */
export const EXCLUDED_FILE = 'excluded.json';

/** Stryker copies the whole project, whatever git ignores, while other tasks write to these. */
const NOT_COPIED = ['.nx', '.turbo', '.venv', '.stryker-tmp', '**/.codedecay/local', '/test-output'];

/** A timeout counts as a kill, and Stryker's 5 s is soon over on a machine that runs other tasks too. */
const SLACK_MS = 20_000;

/** The part of Stryker's options that the wrapper reads. It passes the rest on as they are. */
export interface StrykerOptions {
  [option: string]: unknown;
  mutate?: string[];
  testRunner?: string;
  testRunnerNodeArgs?: string[];
  plugins?: string[];
  appendPlugins?: string[];
  checkers?: string[];
  ignorePatterns?: string[];
  tsconfigFile?: string;
  thresholds?: object;
  jest?: { configFile?: string; config?: object; enableFindRelatedTests?: boolean };
  vitest?: { configFile?: string; related?: boolean };
}

/** What the code that runs inside Stryker finds in `run.json` beside it. */
export interface WrapperRun extends Sandbox {
  configFile?: string;
  plugin?: string;
  allTests: boolean;
  excludedFile: string;
  targets: { file: string; patterns: string[] }[];
  /** The user's own config wins over these. */
  defaults: StrykerOptions & Required<Pick<StrykerOptions, 'ignorePatterns' | 'jest'>>;
  forced: StrykerOptions;
}

export interface WrapperOptions {
  /** An empty folder of this run's own. */
  out: string;
  targets: Targets;
  reportFile: string;
  cores: number;
  /** Run every test, rather than those that import a target. */
  allTests: boolean;
}

/** Writes the config for one run of Stryker in `folder`. */
export function writeWrapper(folder: Folder, setup: StrykerSetup, options: WrapperOptions): void {
  const { out, targets, reportFile, cores, allTests } = options;
  const { configFile, runner, tests, testsConfig } = setup;
  const runnerConfig = (name: string) => (tests?.runner === name ? testsConfig : undefined);
  const root = toPosix(realpathSync(folder.path()));
  const sandbox = prepareSandbox(folder, out);

  const run: WrapperRun = {
    ...sandbox,
    configFile,
    allTests,
    plugin: runner && folder.installed(pluginOf(runner)) ? pluginOf(runner) : undefined,
    excludedFile: join(out, EXCLUDED_FILE),
    targets: Object.entries(targets).map(([path, ranges]) => {
      const file = posix.relative(folder.root, path);
      return { file, patterns: patternsOf(`${root}/${file}`, ranges) };
    }),
    defaults: {
      testRunner: runner,
      plugins: configFile ? undefined : [],
      coverageAnalysis: 'perTest',
      concurrency: cores,
      timeoutMS: SLACK_MS,
      ignorePatterns: NOT_COPIED,
      // Jest keys its cache by the sandbox's path, so no later run could use it.
      jest: { configFile: runnerConfig('jest'), config: { cacheDirectory: join(out, 'jest-cache') } },
      vitest: { configFile: runnerConfig('vitest') },
    },
    forced: {
      reporters: ['json'],
      jsonReporter: { fileName: reportFile },
      inPlace: false,
      incremental: false,
      dryRunOnly: false,
      allowEmpty: false,
      tempDirName: dirname(sandbox.place),
      cleanTempDir: 'always',
      logLevel: 'info',
      fileLogLevel: 'off',
      allowConsoleColors: false,
    },
  };
  writeFileSync(join(out, 'run.json'), formatJson(run));
  placeInside(import.meta.dirname, WRAPPER_FILE, out);
}

/** Stryker reads the whole absolute path as a glob, and turns a backslash into a slash, so brackets escape. */
function patternsOf(path: string, ranges: MutationRange[]): string[] {
  const literal = path.replace(/[[\]()*?]/g, '[$&]');
  // Nothing escapes a brace list, and a pattern with a wildcard can have no range.
  if (/\{.*(,|\.\.).*\}/.test(path)) return [literal.replace(/[{}]/g, '?')];
  return ranges.map((range) => `${literal}:${formatMutationRange(range)}`);
}
