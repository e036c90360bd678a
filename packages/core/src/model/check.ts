import type { Safety } from '../config/schema';
import type { NamedCommand } from './evidence';
import type { LineRange } from './lines';
import type { EvidenceKind, TextEdit } from './report';
import type { Severity } from './status';
import type { Suite } from './suite';

/** What decides a check's verdict. None of it is in the cache key, so changing it runs no tool. */
export interface Thresholds {
  advisory?: boolean;
  failOn?: 'none' | 'uncovered' | 'undone';
  /** A line with an arm that never ran counts as uncovered. */
  branches?: boolean;
  minPercent?: number;
  minScore?: number;
  /** This many uncovered lines or survivors in a project never miss its threshold. */
  slack?: number;
  failOnSeverity?: Exclude<Severity, 'info'>;
}

/** What adapters, suites and trials know of the check that they work for. */
export interface CheckSpec<Plan = unknown> {
  project: string;
  /** Where its commands run, relative to the workspace. */
  root: string;
  /** The config's additions to the default command. */
  args: string[];
  /** For a list of commands or probes: each of them. */
  commands?: NamedCommand[];
  /** Whatever the adapter wants handed from `plan` to `collect`. */
  plan: Plan;
  /** The suites that it runs. Empty where a command of the user's runs the tests. */
  suites: Suite[];
  /** The `args` of its project's coverage, which belong to every run of the suites. */
  suiteArgs?: string[];
  /** How often a suite that fails is run again. */
  retries?: number;
  /** Only these of their test files, where the behaviour lock names some. */
  testFiles?: string[];
  /** The projects, beside its own, whose lines its tests get credit for. Absent under `gate.credit: own`. */
  credits?: string[];
  timeoutMs: number;
  /** Workspace-relative globs that it reads, beyond its project and that project's dependencies. */
  inputs: string[];
  outputs: string[];
  cache: boolean;
  /** Variables that a command of the user's inherits from the project's `test` target. */
  testEnv: Record<string, string>;
}

/** One adapter, or one list of commands or probes, on one project, as its cache key holds it: with no absolute path. */
export interface KeyedCheck<Plan = unknown> extends CheckSpec<Plan> {
  /** `project:kind` */
  id: string;
  /** The adapter's JSON kind, or a custom adapter's key. */
  kind: string;
  /** The kind of the adapter that runs it. */
  adapter: string;
  name: string;
  evidenceKind: EvidenceKind;
  /** Roots of the projects nested in `root`, whose files this check does not keep. */
  nestedRoots: string[];
  /** The command as shown to people. */
  command: string;
  /** It only reads reports, and `command` merely says so. */
  onlyReads?: boolean;
  /** For the agent: which bundle it is handed. */
  handed?: Record<string, string>;
  /** For the replay: the checks whose adapters make its mutants, with those adapters' plans. */
  mutation?: Pick<KeyedCheck, 'adapter' | 'plan'>[];
  /** Whether the config itself sets `timeoutMs`; only then does the report repeat it. */
  ownTimeout: boolean;
  dependsOn: string[];
  /** Names of the variables whose values belong in the cache key. */
  env: string[];
  /** Commands whose output belongs in the cache key. */
  runtimeInputs: string[];
  /** Versions of the tool's packages, the tool itself first. */
  versions: Record<string, string>;
  /** Prints the version of a tool that is no npm package. */
  versionCommand?: string;
  runsTests: boolean;
  usesPort: boolean;
  /** Whether its adapter can try the mutants of lines that it is given. */
  takesTargets?: boolean;
  /** Whether it collects only on the changed lines, which then belong in its key. */
  focused: boolean;
  /** Whether it works on the edits to existing code, which then belong in its key. */
  undoes?: boolean;
  /** It has no suite, and is there because those of the project's dependents may run its code. */
  borrowsSuites?: boolean;
}

export interface Check<Plan = unknown> extends KeyedCheck<Plan> {
  thresholds: Thresholds;
}

/** The changed lines of code by file, for checks that collect by scope. */
export type Focus = Record<string, LineRange[]>;

/** An edit to existing code: the differences within one function. */
export interface SourceEdit {
  file: string;
  line: number;
  endLine: number;
  name?: string;
  /** What puts it back as the base had it. */
  edits: TextEdit[];
  /** The same together with the file's other edits, for where the old code does not compile without them. */
  wider?: TextEdit[];
  /** The part of today's file that has to run for it to matter. */
  place: Omit<TextEdit, 'text'>;
  /** A name that the old code needs, and that the change has removed from another file. */
  lacks?: string;
  /** The edits within one function, where they can be undone one by one. */
  parts?: EditPart[];
}

export type EditPart = Pick<SourceEdit, 'line' | 'endLine' | 'edits' | 'place'>;

/** A file as the merge base has it: its git object, or none where the base has no such file. */
export interface BaseFile {
  file: string;
  blob?: string;
  /** It says how the tests run, and is none itself. */
  isConfig?: boolean;
  /** It is source, so only the tests inside it are put back. */
  isSource?: boolean;
  /** The change leaves its assertions and their inputs as they were. */
  keepsExpectations?: boolean;
  /** Where it does not: the first lines of those of its tests for which it does. */
  keptLines?: number[];
  /** Its content, where git does not have it. */
  text?: string;
}

/** All that a check's result depends on, apart from its projects' files. Task runners hash it; `collect` reads it. */
export interface CheckKey<Plan = unknown> {
  schemaVersion: 1;
  check: KeyedCheck<Plan>;
  safety: Safety;
  versions: Record<string, string>;
  /** Digests of the installed versions of the workspace's and the project's direct dependencies. */
  installed: string[];
  /** Digests, since the values may be secret. */
  env: Record<string, string>;
  /** A digest of the files that `check.inputs` matches. */
  inputs: string;
  /** A digest of the files that the check may read, and that its task runner does not know of. */
  shared?: string;
  /** Digests of what `check.runtimeInputs` print, for a check that keeps a memory. */
  printed?: (string | undefined)[];
  /** Absent when everything is in scope. */
  focus?: Focus;
  /** For a `focused` check that has no `focus`: its files that are never judged. */
  excluded?: string[];
  /** For a `focused` check: by test file, the lines at which the change may add a test. */
  addedTests?: Record<string, number[]>;
  /** A `focused` check has no budget then, and looks at every test. */
  isAudit?: boolean;
  /** For a replay: the test files to put back. Absent when there is nothing to replay. */
  baseFiles?: BaseFile[];
  /** For a replay: lines to add to source files, through which the old tests find code that has moved. */
  bridges?: Record<string, string>;
  edits?: SourceEdit[];
  /** For a check that has faults to try: the coverage checks whose tests get credit for its lines. */
  creditors?: { checks: KeyedCheck[]; digest: string; inputs: string };
}

/** How far a running check is, where it can tell. */
export interface Headway {
  text?: string;
  leftMs?: number;
}
