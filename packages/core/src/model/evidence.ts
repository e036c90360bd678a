import type { Failure } from '../errors';
import type { IdleTest, TextEdit } from './report';
import type { FileCoverage } from './line-table';
import type { Severity, Status } from './status';
import type { Inputs, Trace } from './trace';

/** Paths in this file are relative to the workspace, so that evidence can travel through a cache. */
export interface Location {
  file?: string;
  line?: number;
  endLine?: number;
  column?: number;
}

export interface TestResult extends Location {
  /** The same in every run while its file and name are. All evidence has it; readers leave it out. */
  id?: string;
  name: string;
  /** `broken` is a whole file that did not load, or an error outside any test. */
  status: 'passed' | 'flaky' | 'failed' | 'broken' | 'skipped' | 'todo';
  /** How CodeDecay saw that it is flaky. Absent where the runner's own retry did. */
  flake?: 'retry' | 'control';
  message?: string;
  durationMs?: number;
  artifacts?: string[];
}

export interface Coverage {
  files: Record<string, FileCoverage>;
  /** The languages that the run measures. A changed file in one of them that it left out is uncovered. */
  languages: string[];
  /** Source files that the user's own coverage settings leave out. */
  excluded: string[];
  /** What the tests ran of other projects' files. */
  credited?: Record<string, FileCoverage>;
}

/** Why a fault has no result. The judge has the words for each. */
export type Doubt = 'budget' | 'unsteady' | 'build' | 'unloaded' | 'untried' | 'refused';

/** A fault is tried by loading a test file again, as plain text in a warm runner, or through the suite's command. */
export type Step = 'reload' | 'confirm' | 'restart';

export interface Mutant {
  file: string;
  line: number;
  column?: number;
  endLine?: number;
  endColumn?: number;
  /** `invalid` did not compile or crashed the runner; `ignored` was switched off by the user. */
  status: 'killed' | 'timeout' | 'survived' | 'no-coverage' | 'invalid' | 'ignored' | 'undecided';
  /** Why it is undecided. */
  doubt?: Doubt;
  /** The first thing that the guard has refused it, such as "delete /etc/hosts". */
  refusal?: string;
  /** For one that is ignored: the rule by which it is. */
  leftOut?: string;
  mutator: string;
  /** The same in every run while the code that it changes is, wherever that moves. Readers leave it out. */
  id?: string;
  /** Its number in the tool's own report. */
  reportedId?: string;
  durationMs?: number;
  description?: string;
  replacement?: string;
  /** The source lines that it touches, before and after. */
  diff?: { before: string; after: string };
  /** What plants it, where CodeDecay has tried it itself. */
  edits?: TextEdit[];
  /** Names of the tests that reach it, and of those that failed on it. */
  ranBy?: string[];
  killedBy?: string[];
  /** The files of the tests that kill it or, for a survivor, that run it. */
  testFiles?: string[];
  /** For one that is alive: the projects whose tests a trial has shown not to notice it. */
  confirmedIn?: string[];
  /** Why those of other projects could not show that. */
  doubtIn?: Record<string, Doubt>;
  /** For a survivor: what runs its tests, from the top of the workspace. */
  command?: string;
  /** What decided it, where our own trials did in this run. */
  step?: Step;
}

/** A problem that a tool found by itself, such as a rule's match or a broken API contract. */
export interface ToolFinding extends Location {
  rule: string;
  severity: Severity;
  message: string;
  /** More text for a reader, such as the request that reproduces it. */
  detail?: string;
  /** It points at a file but was not found in it, so it counts whether or not that line changed. */
  unscoped?: boolean;
  artifacts?: string[];
  metadata?: Record<string, unknown>;
}

export interface ReportFile {
  /** The format, such as `lcov`. */
  kind: string;
  /** Absent for a report in a temporary folder. */
  path?: string;
  /** When it was written. Set only for a report that this check did not make itself. */
  modifiedMs?: number;
}

/** What the merge base's tests do on today's source. */
export interface Replay {
  /** What the old tests ran, by file. */
  covered: Record<string, FileCoverage>;
  /** Mutants that survive today's tests, each with the old tests that kill it. */
  killedOnlyBefore: Mutant[];
  /** Old tests that fail on today's source. */
  rewritten: TestResult[];
  /** The old tests that passed. */
  passed?: Pick<TestResult, 'file' | 'name'>[];
}

/** What a tool saw. The judge knows these shapes, and no tool. */
export interface Observations {
  tests?: TestResult[];
  coverage?: Coverage;
  mutants?: Mutant[];
  /** Edits that were undone, each as a mutant: one that is killed is pinned by a test. */
  edits?: Mutant[];
  idleTests?: IdleTest[];
  findings?: ToolFinding[];
  replay?: Replay;
  reports?: ReportFile[];
  /** From a coverage check, for each suite that it ran. `null` where the hook cannot follow the runner. */
  traces?: Record<string, Trace | null>;
  /** From a check that has tried faults: what the tests of those trials depend on. */
  inputs?: Inputs[];
  /** What the tool looked at, for the summary: "14 files scanned". */
  summary?: string;
  /** Caveats that fail nothing, shown before the findings. */
  warnings?: string[];
  /** Why there was nothing to check. */
  skipped?: string;
  /** Having nothing to do is its ordinary case, and no news: it is in no count. */
  isIdle?: boolean;
  /** A budget cut it, or a test was flaky. A run that gets it from a cache collects the check again. */
  isProvisional?: boolean;
}

export interface CommandResult {
  command: string;
  status: Status;
  durationMs: number;
  stdout: string;
  stderr: string;
  exitCode?: number;
  /** Why it did not run, or did not finish. */
  error?: string;
}

/** A configured command or probe, under the name that the report gives it. */
export interface NamedCommand {
  id: string;
  name: string;
  kind: 'test' | 'build' | 'start' | 'probe';
  command: string;
  timeoutMs?: number;
}

/** The result of collecting one check. */
export interface Evidence extends Observations {
  schemaVersion: 1;
  check: string;
  /** The digest of the key that it was made for. */
  key: string;
  /** The run that made it. Any other run has it from a cache. */
  runId: string;
  durationMs: number;
  /** Coverage checks that had not run yet, and whose tests may notice its survivors. It is collected again after them. */
  awaits?: string[];
  /** Absent when the tool ran properly, whatever it found. */
  failure?: Failure;
  /** The commands that it ran, in order. */
  runs: CommandResult[];
}
