import type { FailureMode, Severity, Status } from './status';

export type EvidenceKind =
  | 'coverage'
  | 'mutation'
  | 'static-analysis'
  | 'browser-flow'
  | 'api-fuzz'
  | 'contract'
  | 'agent-suggestion'
  | 'test'
  | 'diff'
  | 'execution';

export const LINE_CLASSES = ['proven', 'executed', 'weak', 'uncovered', 'unmeasured'] as const;
export type LineClass = 'proven' | 'executed' | 'weak' | 'uncovered' | 'unmeasured';

/** One run's verdict: `report.json`. Paths are relative to the workspace, and lines count from 1. */
export interface Report {
  schemaVersion: 1;
  tool: 'CodeDecay';
  version: string;
  generatedAt: string;
  runId: string;
  summary: Summary;
  scope: ReportScope;
  projects: ProjectResult[];
  /** Commands and probes. */
  results: CommandEntry[];
  toolAdapters: AdapterEntry[];
  /** The checks that had nothing to do. They are in no count. */
  idle?: IdleCheck[];
  /** All that each check found, worst first. */
  findings: Finding[];
  /** The findings as people get them, likeliest bug first. Reports of 0.5 lack it. */
  gaps?: Gap[];
  /** How many of the failing gaps must be closed, at the least, for the run to pass. */
  mustClose?: number;
  /** The gaps that `.codedecay/accepted.yml` takes out of the verdict. */
  accepted?: AcceptedGap[];
  /** Present when the run had a base. */
  change?: ChangeReport;
  /** Present when the run was an audit. */
  audit?: Audit;
  /** Present when the run was one share of a larger one. */
  shard?: Shard;
  /** The absolute path of the config file. */
  configSource?: string;
}

export interface Summary {
  status: Status;
  total: number;
  passed: number;
  failed: number;
  skipped: number;
  blocked: number;
  timedOut: number;
  errors: number;
  durationMs: number;
  /** The time that the checks restored from a cache took when they ran. */
  savedMs: number;
}

export interface ReportScope {
  kind: 'changed' | 'all';
  /** The base as it was given. */
  baseRef?: string;
  /** The commit that was checked out. */
  head?: string;
  /** The workspace's path inside its git repository, with a closing slash; absent at the top. */
  gitPrefix?: string;
}

export interface Shard {
  index: number;
  count: number;
  /** It leaves lines to the merge, because tests in other shards may run them. */
  defers?: boolean;
}

export interface ProjectResult {
  name: string;
  root: string;
  status: Status | 'not_run';
  /** Names of the projects that it depends on. */
  dependencies: string[];
}

export interface CommandEntry {
  id: string;
  name: string;
  kind: 'test' | 'build' | 'start' | 'probe';
  project: string;
  command: string;
  status: Status;
  durationMs: number;
  stdout: string;
  stderr: string;
  exitCode?: number;
  error?: string;
  /** Always empty: a failing command is in the report's own `findings`. */
  findings: never[];
  cached: boolean;
  rerun: string;
}

export interface AdapterEntry {
  kind: string;
  name: string;
  project: string;
  command: string;
  /** The judged status, thresholds applied. */
  status: Status;
  durationMs: number;
  summary: string;
  evidence: EvidenceItem[];
  timeoutMs?: number;
  /** One sentence for each project that misses this check's threshold. */
  missed?: string[];
  /** Present for every status but `passed`. */
  failure?: { mode: FailureMode; message: string; evidence: EvidenceItem[] };
  cached: boolean;
  toolVersion?: string;
  /** The command that runs this check again. */
  rerun: string;
  /** Each test's result, for checks that run tests. */
  tests?: { id?: string; name: string; status: string; file?: string; line?: number; durationMs?: number }[];
}

export interface IdleCheck {
  project: string;
  kind: string;
  reason: string;
}

export interface EvidenceItem {
  id: string;
  source: { kind: 'tool' | 'agent' | 'codedecay'; name: string; id: string };
  kind: EvidenceKind;
  severity: Severity;
  summary: string;
  /** False for what an agent said: it is never proof. */
  trusted: boolean;
  file?: string;
  line?: number;
  command?: string;
  artifactPath?: string;
  metadata?: Record<string, unknown>;
}

export interface Finding {
  /** Stays the same when the code moves to other lines. */
  fingerprint: string;
  /** The id of the gap that it belongs to. Reports of 0.5 lack it. */
  gap?: string;
  project: string;
  /** The kind of the check that found it. */
  check: string;
  rule: string;
  severity: Severity;
  /** Whether it fails the run. The others are warnings. */
  failing: boolean;
  trusted: boolean;
  message: string;
  file?: string;
  line?: number;
  endLine?: number;
  column?: number;
  /** The source from `line` on. */
  excerpt?: string[];
  /** A tool's output, a failure message or a request. */
  detail?: string;
  /** A mutant's lines, before and after. */
  diff?: { before: string; after: string };
  /** The tests that ran a mutant. */
  tests?: string[];
  artifacts?: string[];
  rerun: string;
}

/** One thing that a person would fix with one test. `check` and `rule` are those of its main finding. */
export interface Gap extends Omit<Finding, 'fingerprint' | 'gap' | 'diff'> {
  /** Stays the same when the code moves to other lines, and ends when the code changes. */
  id: string;
  /** What to do about it. */
  advice?: string;
  /** The test file to extend, or with `isNewTestFile` to create. */
  testFile?: string;
  isNewTestFile?: boolean;
  /** Its lines that no test runs, or runs only in part. */
  unrun?: number[];
  /** The faults that no test notices, the coarsest first. Reports number them from 1. */
  faults: GapFault[];
  /** The SHA-256 of its file's text, to which the offsets of `faults` belong. */
  sourceDigest?: string;
  /** What `codedecay accept` stores. Failing tests and errors have none. */
  record?: { code?: string; covers: string[] };
}

export interface GapFault {
  line?: number;
  message: string;
  diff?: { before: string; after: string };
  /** What plants it, where the tool says so. */
  edits?: TextEdit[];
  /** What runs the tests that have passed with it, from the top of the workspace. */
  command?: string;
  /** What `codedecay accept --fault` stores. */
  record?: string;
  /** No test runs its code at all. */
  isUnreached?: boolean;
}

/** Replaces a part of a text. Offsets count UTF-16 units, and the end is excluded. */
export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

export interface AcceptedGap extends Pick<Gap, 'id' | 'project' | 'message' | 'file' | 'line'> {
  reason: string;
  /** Each fault that is waived. */
  faults?: string[];
  /** Its last day. */
  until?: string;
}

export interface ChangeReport {
  /** The merge base's commit. */
  base: string;
  /** Changed or deleted test files. */
  tests: string[];
  /** Deleted source files. */
  deleted: string[];
  files: ChangedFileReport[];
  /** What every changed file is to the gate. Reports of 0.5 lack it. */
  roles?: FileRole[];
  /** The edits to existing code that `undo` has tried. */
  edits?: EditReport[];
  /** Places in source files at which code was only removed. */
  removals?: { file: string; line: number }[];
  /** Unchanged lines that only the merge base's tests ran or proved. */
  lost: { file: string; project: string; lines: number[] }[];
  /** The merge base's tests that no longer run under their name. */
  removedTests?: { file: string; test: string }[];
  /** The merge base's tests that fail on today's source. */
  rewritten: { file: string; test: string; message?: string }[];
}

export interface EditReport {
  file: string;
  line: number;
  endLine: number;
  /** The function that it lies in. */
  name?: string;
  status: 'pinned' | 'undone' | 'undecided';
  /** Tests that fail when it is undone. */
  tests: string[];
}

export interface FileRole {
  file: string;
  role: 'source' | 'test' | 'support' | 'config' | 'docs' | 'excluded' | 'other';
  reason: string;
}

export interface ChangedFileReport {
  file: string;
  project: string;
  proven: number[];
  executed: number[];
  weak: number[];
  uncovered: number[];
  unmeasured: number[];
  /** The lines that only other projects' tests ran, by the project whose tests did. */
  credited?: Record<string, number[]>;
  /** The lines of declarations that have only moved. They have no class. */
  moved?: number[];
  /** The `executed` lines that have a mutant with no result, as when the budget ended. */
  undecided?: number[];
  /** How many mutants were tried on a line, by its number. */
  mutants: Record<string, number>;
  /** The change with a few lines around it. */
  diff: DiffLine[];
}

export interface DiffLine {
  kind: 'added' | 'removed' | 'context';
  /** Absent on a removed line. */
  line?: number;
  text: string;
}

export interface Audit {
  /** The source files, most urgent first. */
  files: AuditedFile[];
  idleTests: IdleTest[];
  /** This audit and those before it, oldest first. */
  history: AuditScore[];
}

export interface AuditedFile extends Pick<ChangedFileReport, 'file' | 'project' | LineClass> {
  /** As `CODEOWNERS` names them. */
  owners: string[];
  /** How many changed it in the last year. A shallow clone does not know. */
  commits: number | null;
  mutants: { killed: number; survived: number; unreached: number; undecided: number };
  source: string;
}

/** A test that has passed with every fault in the code that it runs. */
export interface IdleTest {
  file: string;
  name: string;
  line?: number;
  /** How many that were. With none, it runs no source of its project. */
  faults: number;
}

export interface AuditScore {
  commit: string;
  date: string;
  /** The percentage of mutants killed, or null where there were none. */
  score: number | null;
}

/** What the gate would have said of a branch's last commits. */
export interface Rehearsal {
  branch: string;
  /** Newest first. */
  commits: RehearsedCommit[];
}

export interface RehearsedCommit {
  commit: string;
  subject: string;
  /** `skipped` also where its tests cannot run with today's packages. */
  status: Status;
  gaps: number;
  durationMs: number;
  /** Why it fails, or was skipped. */
  reasons: string[];
  /** What the checks say of themselves, such as tests that do not pass in a copy. */
  warnings: string[];
}
