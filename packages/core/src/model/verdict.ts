import type { Failure } from '../errors';
import type {
  AcceptedGap,
  Audit,
  ChangeReport,
  EvidenceKind,
  Finding,
  Gap,
  IdleCheck,
  ProjectResult,
  ReportScope,
  Shard,
} from './report';
import type { Thresholds } from './check';
import type { CommandResult, Mutant, NamedCommand, ReportFile, TestResult } from './evidence';
import type { FileCoverage } from './line-table';
import { overallStatus, type Status } from './status';

/** What the judge makes of a run. Every report is written from it. */
export interface Verdict {
  runId: string;
  generatedAt: string;
  durationMs: number;
  status: Status;
  scope: ReportScope;
  shard?: Shard;
  /** Relative to the workspace. */
  configFile?: string;
  projects: ProjectResult[];
  commands: CommandVerdict[];
  tools: ToolVerdict[];
  idle?: IdleCheck[];
  /** Present where something fails that belongs to no tool. */
  gate?: { status: Status; summary: string; remarks: Remark[]; rerun: string };
  findings: Finding[];
  gaps: Gap[];
  mustClose?: number;
  accepted: AcceptedGap[];
  change?: ChangeReport;
  audit?: Audit;
  /** The mutants in scope, in the report schema of the Stryker family. */
  mutation(): string;
  /** All checks' coverage as one table for each file. */
  coverage: Map<string, FileCoverage>;
}

interface CheckVerdict {
  project: string;
  status: Status;
  durationMs: number;
  cached: boolean;
  rerun: string;
}

export interface CommandVerdict
  extends CheckVerdict, CommandResult, Pick<NamedCommand, 'id' | 'name' | 'kind'> {}

export interface ToolVerdict extends CheckVerdict {
  kind: string;
  name: string;
  evidenceKind: EvidenceKind;
  command: string;
  summary: string;
  toolVersion?: string;
  /** Where the config sets one. */
  timeoutMs?: number;
  /** Why it is no pass, thresholds applied. */
  outcome?: Failure;
  /** How the tool itself broke. */
  failure?: Failure;
  lastRun?: CommandResult;
  tests?: TestResult[];
  warnings: Remark[];
  assessments: Assessment[];
  /** For the agent: what it said, and what it was handed. */
  agent?: { suggestion?: Remark; handed?: Record<string, string> };
}

/** A finding as a rule states it. Its project, fingerprint and source lines are added later. */
export interface Remark extends Omit<
  Finding,
  'fingerprint' | 'gap' | 'project' | 'check' | 'trusted' | 'rerun' | 'excerpt'
> {
  /** Tells it from other findings of its rule on the same text, in a way that survives a move. */
  identity?: string;
  /** The tests of other projects could mend it, under `gate.credit: any`. */
  isCreditable?: boolean;
  /** It would fail, and is left to a verdict that has those tests. */
  isDeferred?: boolean;
  /** The end of its message, which says whose tests were not asked. */
  caveat?: string;
  /** No entry in the list of accepted gaps can excuse it. */
  isBinding?: boolean;
  /** The lines of code within it that no test runs. */
  unrun?: number[];
  /** The mutant or the undone edit that it is about. */
  fault?: Mutant;
  /** The remarks that it sums up. */
  parts?: Remark[];
  about?: { test?: TestResult; mutant?: Mutant; metadata?: Record<string, unknown> };
}

/** What one kind of observation amounts to under a check's thresholds. */
export type Assessment = {
  summary: string;
  findings: Remark[];
  /** Set when there was nothing to judge. */
  skipped?: string;
  /** One sentence for each project that misses the threshold. */
  missed?: string[];
  /** By project: how many more lines or mutants its threshold needs. */
  shortfalls?: Record<string, number>;
  /** What the check ends as if only faults with no result fail it. */
  lacking?: Pick<Failure, 'status' | 'mode'>;
} & (
  | { kind: 'plain' }
  | { kind: 'coverage'; thresholds: Thresholds; reports: ReportFile[]; files: CoverageTally[] }
  | { kind: 'mutation'; reports: ReportFile[]; inScope: number; killed: number; alive: Remark[] }
  | { kind: 'findings'; reports: ReportFile[]; failOnSeverity: string; atThreshold: number }
);

export interface CoverageTally {
  file: string;
  measured: number;
  uncovered: number[];
  /** Whether its project misses the threshold. */
  isBelow: boolean;
  /** Positions of the reports that measure it. */
  reports: number[];
}

/** An agent that ran is no evidence, so its success cannot turn a run that checked nothing into a pass. */
export function statusOfRun(checks: { kind: string; status: Status }[]): Status {
  const deciding = checks.filter(({ kind, status }) => kind !== 'agent-process' || status !== 'passed');
  return overallStatus(deciding.map(({ status }) => status));
}
