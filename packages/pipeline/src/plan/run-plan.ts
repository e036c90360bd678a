import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { fileNameFor, LOCAL_FOLDER, readJsonIfValid, writeAtomically } from '@codedecay/core';
import type { Check, Config, Project, Shard } from '@codedecay/core';
import type { AuditPlan } from '../audit/plan';
import type { Change } from '../change/scope';
import type { Snapshot } from '../change/snapshots';
import type { AcceptedEntry } from '../workspace/accepted';
import type { TestPatterns } from '../workspace/test-patterns';

export interface CheckFiles {
  keyFile: string;
  evidenceFolder: string;
}

/** A server target that a check depends on, for task runners that cannot keep one up beside a task. */
export interface Service {
  command: string;
  /** Relative to the workspace. */
  cwd: string;
}

export interface PlannedCheck extends Check, CheckFiles {
  keyDigest: string;
  hasTrials?: boolean;
  /** It has only a share of the root's suite, with no test file in it, and so loads no build. */
  hasNoTests?: boolean;
  /** In an audit: how many lines it has to mutate, by which the time left is told. */
  auditedLines?: number;
  toolVersion?: string;
  services?: Service[];
  /** For each of its suites, if it is to run. */
  testPatterns?: TestPatterns[];
  rerun: string;
}

/** A finding that comes from reading the config and the change, not from a tool. */
export interface Notice {
  rule: string;
  file: string;
  line?: number;
  message: string;
  failing?: boolean;
}

/** Which of the workspace's checks a run is to make. */
export interface Selection {
  projects: string[];
  checks: string[];
  /** The user chose them, so a check that is due and left out is no error. */
  narrowed: boolean;
  /** The kinds of check that the user asked for. */
  kinds?: string[];
  /** Those of the checks that are in only because their tests may run the chosen projects' lines. */
  crediting?: string[];
  /** After each project's gate, all of them are judged together. */
  isJudgedWhole?: boolean;
}

/** What the plan step hands to the collects and the judge, which may run in other processes. */
export interface RunPlan {
  /** The base as it was given. */
  base?: string;
  change: Change;
  runId: string;
  lockId: string;
  startedMs: number;
  config: Pick<Config, 'gate' | 'report'>;
  configFile?: string;
  notices: Notice[];
  accepted?: AcceptedEntry[];
  projects: Project[];
  checks: PlannedCheck[];
  selection: Selection;
  shard?: Shard;
  audit?: AuditPlan;
  /** To notice an edit during the run. */
  snapshots: Snapshot[];
  /** The command that makes the whole run again. */
  rerun: string;
  /** Why there are no checks. */
  error?: string;
}

/** Set by a host that holds the lock already, for the task runner that it starts. */
export const LOCK_TOKEN = 'CODEDECAY_LOCK_TOKEN';
/** Set for the user's commands, so that a run which one of them starts does not wait for its own parent. */
export const PARENT_RUN = 'CODEDECAY_PARENT_RUN';

export const PLAN_FILE = `${LOCAL_FOLDER}/plan.json`;
export const KEYS_FOLDER = `${LOCAL_FOLDER}/keys`;

/** Sorts by time, so that the oldest run folders are the first by name. */
export function newRunId(): string {
  return `${new Date().toISOString().replace(/[-:.]/g, '')}-${randomBytes(3).toString('hex')}`;
}

/** Where a check's files lie when they are all kept at the top of the workspace. */
export function centralFiles({ project, kind }: Pick<Check, 'project' | 'kind'>): CheckFiles {
  const name = `${fileNameFor(project)}.${kind}`;
  return { keyFile: `${KEYS_FOLDER}/${name}.key`, evidenceFolder: `${LOCAL_FOLDER}/checks/${name}` };
}

export function writePlan(root: string, plan: RunPlan): void {
  writeAtomically(join(root, PLAN_FILE), JSON.stringify(plan));
}

/** The plan of the run that holds the lock under this id, if its plan step has run. */
export function readPlan(root: string, lockId?: string): RunPlan | undefined {
  const plan = readJsonIfValid<RunPlan>(join(root, PLAN_FILE));
  return lockId === undefined || plan?.lockId === lockId ? plan : undefined;
}
