import type { CommandResult, Folder, Step, Suite, TestResult, Word } from '@codedecay/core';
import type { SuiteContext, FoundReport, Remedy } from '../context';

/** Everything that CodeDecay knows about one test runner. Only `prepare` and `read` may do more than read files. */
export interface TestRunner {
  /** Its name in `coverage.runners`. */
  name: string;
  title: string;
  /** What it measures, as `languageOf` names it. */
  languages: string[];
  /** One config can span many projects, and it can run the tests below one folder. */
  canBeCut?: boolean;

  /** Reads one command, if that starts this runner in `folder`. Launchers such as `npx` are gone from it. */
  recognize(words: Word[], folder: Folder): Invocation | undefined;
  /** Reads the options of Nx executors, by name. `project` is the target's project. */
  executors?: Record<string, (options: Record<string, unknown>, project: Folder) => Invocation>;
  /** The file in `folder` that shows that it runs there, where no command says so. */
  findConfig?(folder: Folder): string | undefined;
  /** What it needs in its environment. The suite's own variables win. */
  env?(folder: Folder, configFile?: string): Record<string, string>;

  /** The npm packages that it needs, its own first. Their versions enter the cache key. */
  packages?(suite: Suite, folder: Folder, coverage: boolean): string[];
  /** Such a package as an argument to an installer, in a version that fits. By default, its name. */
  installAs?(name: string, folder: Folder): string;
  /** Whether a version of it that fits is there. By default, any fits. */
  isInstalled?(name: string, folder: Folder): boolean;
  /** The folder whose `package.json` should get it. By default, the top of the workspace. */
  installIn?(folder: Folder): Folder;
  /** What it lacks that is no npm package. */
  findProblem?(suite: Suite, folder: Folder, coverage: boolean): InstallProblem | undefined;
  /** Prints the toolchain's versions, the main one first. All of the output enters the cache key. */
  versionCommand?(suite: Suite, folder: Folder): string;
  /** Workspace-relative files or globs that it reads, beside its config and the project. */
  inputs?(suite: Suite, folder: Folder): string[];

  /** The top of a build whose output folders other suites write to as well. Such runs take turns. */
  sharedBuild?(suite: Suite, folder: Folder): Folder;
  /** Each test file gets modules of its own, and so depends only on what it loads. By default, `currentTestFile` tells. */
  isolatesFiles?: boolean;
  /** Its config may send test files to a browser or another runtime, where no hook follows. */
  mayLeaveNode?: boolean;
  /** Whether it can run chosen test files. By default it can. */
  canSelect?(suite: Suite): boolean;
  /** Node itself loads the workspace's files for it, so that the hook sees what its tests depend on. */
  isTraced?: boolean;
  /** The steps for which its installed version can stay warm. Every runner has `restart`. */
  warmSteps?(suite: Suite, folder: Folder): Step[];
  /** Test files with the same answer share their state. By default all do, unless it isolates them. */
  processOf?(testFile: string): string;
  /** With no trace to tell, its guard can stop tests before they take a fixed port or share a server. */
  refusesShared?(suite: Suite): boolean;
  /** How a test fails when a guard other than the hook has refused it something. */
  refusal?: RegExp;
  /** Where this system lacks that guard: the files in which a fault could do harm. */
  unguardedFiles?(suite: Suite, context: SuiteContext, cache: string): Promise<string[]>;
  /** What runs a program of ours with the suite's own toolchain. Its files and arguments come as shell text. */
  programCommand?(suite: Suite, folder: Folder, program: string): string;
  /** How a test fails when coverage has put counters into a function whose text is sent elsewhere, or into a sandbox with no `eval`. */
  brokenByCounters?: RegExp;
  /** A file that the hook loads in each of its processes. */
  preload?: string;
  /** An expression that gives, in the process that runs a test file, that file's path. */
  currentTestFile?(suite: Suite): string | undefined;
  /** Writes into `run.out` what the command needs, and returns more variables for it. */
  prepare?(
    run: SuiteRun,
    context: SuiteContext,
  ): Promise<NodeJS.ProcessEnv | void> | NodeJS.ProcessEnv | void;
  /** What goes in front of the test step to measure it, as shell text. */
  prefix?(run: SuiteRun): string[];
  /** The test step, as shell text that begins with its program. It is also asked for to be shown, with a placeholder as `out`. */
  command(run: SuiteRun): string;
  /** The same as a person would type it, for these test files or for all. By default, its name and arguments. */
  handCommand?(suite: Suite, files: string[]): string;
  /** A file in `run.out` that gets all of its standard output, of which a result holds only a part. */
  stdoutFile?: string;
  /** Returns nothing where the runner ended before it reported on any test. */
  read(
    run: SuiteRun,
    result: CommandResult,
    context: SuiteContext,
  ): Promise<RunnerResults | undefined> | RunnerResults | undefined;
}

/** What a command says about its suite. */
export interface Invocation extends Partial<Pick<Suite, 'env' | 'options' | 'problem'>> {
  args: string[];
  /** Both relative to the workspace. By default, the folder's own config, and the folder. */
  configFile?: string;
  cwd?: string;
}

export interface InstallProblem {
  reason: string;
  /** The command that mends it, for a person to run. */
  install: string;
  remedy?: Remedy;
}

/** One start of a suite. */
export interface SuiteRun {
  suite: Suite;
  /** The suite's `cwd`: in the workspace, or in a copy of it. */
  folder: Folder;
  /** The top of the user's own workspace. It holds what a copy lacks, such as a virtualenv. */
  checkout?: Folder;
  /** An empty folder for this run's reports. */
  out: string;
  /** With `wide`, it also measures what the tests load of the rest of the workspace. */
  coverage: false | 'own' | 'wide';
  /** Coverage must leave the code's text alone. */
  isUninstrumented?: boolean;
  /** Only these test files, workspace-relative. A runner that can be cut also gets folders. */
  only?: string[];
  /** Folders below those whose tests belong to other projects. */
  except?: string[];
  /** The `args` of the config, one argument each. */
  args: string[];
  /** In a copy: a folder for compilers' caches, since the temporary folder does not last. */
  cache?: string;
  /** One failed test is enough. */
  bails?: boolean;
  /** It stays, and takes requests from this socket. `tmp` is the temporary folder for its tests. */
  warm?: { address: string; tmp: string };
}

export interface RunnerResults {
  /** Each test that it found. Absent where it gives only an exit code. */
  tests?: TestResult[];
  /** Coverage in any format that we read. A `named` one that does not exist is an error. */
  reports: FoundReport[];
  /** Tells the files, by absolute path, that the user's own coverage settings leave out. */
  isExcluded?(path: string): boolean;
  /** Those settings list what to measure, so that they may leave out everything by mistake. */
  hasIncludeList?: boolean;
  typeCheck?: TypeCheck;
  warnings?: string[];
}

/** What a runner says that also has the compiler check some of its test files. */
export interface TypeCheck {
  /** Workspace-relative. They run no code, but can fail on a change to any. */
  files: string[];
  /** The compiler has found errors in the source. */
  isRefused: boolean;
}
