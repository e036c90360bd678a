import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  fileNameFor,
  LOCAL_FOLDER,
  readJsonIfValid,
  secretsOf,
  WORKSPACE_PROJECT,
  type Check,
  type Evidence,
  type Focus,
  type Folder,
  type Headway,
} from '@codedecay/core';
import { toReported, type Reported } from '@codedecay/report';
import { collectAll, progressFileOf, type CollectAllOptions } from '../collect/collect-all';
import { Ledger } from '../collect/ledger';
import { checkoutReader } from '../change/read';
import { createScope, type Scope } from '../change/scope';
import { editedSince } from '../change/snapshots';
import { readEvidence } from '../collect/evidence-file';
import { noEvidence, type Result } from '../judge/admit';
import { judge, type Case } from '../judge/judge';
import { isAgent, mayLackTask, measuresLines } from '../plan/create-check';
import { failedPlan, planRun, type Placement, type RunRequest } from '../plan/plan-run';
import { readPlan, writePlan, type PlannedCheck, type RunPlan, type Service } from '../plan/run-plan';
import { ignoreLocalFolder } from '../workspace/local-folder';
import type { Workspace } from '../workspace/workspace';
import { archiveRun } from './archive';
import { lockCheckout, unlockCheckout, type LockOptions } from './checkout-lock';
import { packShard } from './shards';

/** What a host adds to a run: its workspace, which checks are in, and where their files lie. */
export interface Host extends Placement {
  workspace: Workspace;
}

export interface AsideOptions {
  focus?: Focus;
  /** Checks that are not run, but whose tests may get credit for its lines. */
  beside?: Check[];
  services?: Service[];
  signal?: AbortSignal;
  rerun?: string;
}

/**
 * One run, from the checkout's lock to the archive. A task runner spreads it over processes: one starts
 * it, and the others join it through its plan.
 */
export class Run {
  private readonly results: Case['results'] = new Map();
  private readonly scope: Scope;

  private constructor(
    private readonly folder: Folder,
    readonly plan: RunPlan,
    /** Why it could not be planned. It then has no checks, and its verdict says why. */
    readonly error?: unknown,
  ) {
    this.scope = createScope(
      plan.change,
      plan.projects,
      plan.config.gate,
      checkoutReader(folder.workspaceRoot),
    );
  }

  /** Locks the checkout, unless `locking` is absent, and plans. The host is opened under the lock. */
  static async start(
    folder: Folder,
    request: RunRequest,
    locking: LockOptions | undefined,
    openHost: () => Host | Promise<Host>,
  ): Promise<Run> {
    if (locking) await lockCheckout(folder.workspaceRoot, request.lockId, locking);
    let run: Run;
    try {
      const host = await openHost();
      run = new Run(folder, await planRun(host.workspace, request, host));
    } catch (error) {
      run = new Run(folder, failedPlan(request, error), error);
    }
    try {
      writePlan(folder.workspaceRoot, run.plan);
    } catch (error) {
      run.release();
      throw error;
    }
    return run;
  }

  /** The run that holds the lock under this id. Files that an earlier run left are not taken for it. */
  static join(folder: Folder, lockId?: string): Run | undefined {
    const plan = readPlan(folder.workspaceRoot, lockId);
    return plan && new Run(folder, plan);
  }

  /** Collects one check beside any other run: with everything in scope, no cache, no lock and no files left. */
  static aside(workspace: Workspace, check: Check, options: AsideOptions = {}): Promise<Run> {
    const { focus, beside = [], services = [], signal, rerun = check.command } = options;
    const placement: Placement = {
      given: { checks: [check, ...beside], focus },
      select: () => ({ projects: [], checks: [check.id], narrowed: true }),
      servicesOf: () => services,
    };
    return Run.apart(workspace, { lockId: randomUUID(), rerun: () => rerun }, placement, (run) =>
      run.collect(run.selected, { signal }),
    );
  }

  /** A whole run beside any other: with no cache, no lock and no files left. */
  static async apart(
    workspace: Workspace,
    request: RunRequest,
    host: Placement,
    work: (run: Run) => Promise<void>,
  ): Promise<Run> {
    const place = `${LOCAL_FOLDER}/checks/aside-${randomUUID()}`;
    const filesOf = ({ id }: Check) => ({
      keyFile: `${place}/${fileNameFor(id)}.key`,
      evidenceFolder: `${place}/${fileNameFor(id)}`,
    });
    ignoreLocalFolder(workspace.root);
    try {
      const run = new Run(workspace.folder, await planRun(workspace, request, { ...host, filesOf }));
      await work(run);
      return run;
    } finally {
      rmSync(workspace.folder.path(place), { recursive: true, force: true });
    }
  }

  get selected(): PlannedCheck[] {
    const ids = new Set(this.plan.selection.checks);
    return this.plan.checks.filter(({ id }) => ids.has(id));
  }

  /** Runs checks in this process, and writes their evidence. */
  collect(checks: PlannedCheck[], options: CollectAllOptions = {}): Promise<void> {
    // A check may bring its project's coverage up to date too.
    for (const { project } of checks) this.results.delete(`${project}:coverage`);
    return collectAll(this.folder, this.plan, checks, {
      ...options,
      onEnd: (check, evidence) => {
        this.results.set(check.id, evidence);
        return options.onEnd?.(check, evidence);
      },
    });
  }

  /** Tells this process's report why a check gets no result. */
  leaveOut(check: PlannedCheck, reason: string): void {
    this.results.set(check.id, noEvidence(check, this.plan.runId, reason));
  }

  /** Collects what is stale among these checks or has had no task, and any check that has waited for one of them. */
  async goOn(checks: PlannedCheck[], options: CollectAllOptions = {}): Promise<void> {
    const [ledger, own] = [new Ledger(this.folder, this.plan), new Set(checks)];
    const stale = this.selected.filter((check) => {
      const result = own.has(check) || check.hasTrials ? this.resultOf(check) : undefined;
      if (typeof result !== 'object') return result === 'missing' && own.has(check) && mayLackTask(check);
      const isWaiting = result.awaits && result.runId === this.plan.runId;
      return (own.has(check) || isWaiting) && ledger.isStale(result);
    });
    await this.collect(stale, options);
  }

  /** Of a check that this process has collected. */
  evidenceOf({ id }: Check): Evidence {
    const result = this.results.get(id);
    if (typeof result !== 'object') throw new Error(`${id} was not collected`);
    return result;
  }

  /** What any process of the run has left so far. */
  storedEvidenceOf({ evidenceFolder }: PlannedCheck): Evidence | undefined {
    const result = readEvidence(this.folder.path(evidenceFolder));
    return typeof result === 'object' ? result : undefined;
  }

  /** How far a check is that runs in another process. Nothing comes back unless it is running. */
  progressOf(check: PlannedCheck): Headway | undefined {
    return readJsonIfValid<Headway>(progressFileOf(this.folder, this.plan, check));
  }

  judgeAll(): Reported {
    return this.judge(this.selected);
  }

  /** Some projects' gates: their own checks, and the workspace's coverage and mutation on their files. */
  judgeProjects(names: string[]): Reported {
    const isGated = (check: PlannedCheck) =>
      !isAgent(check) &&
      (names.includes(check.project) || (check.project === WORKSPACE_PROJECT && measuresLines(check)));
    return this.judge(this.plan.checks.filter(isGated), names);
  }

  judgeCheck(check: PlannedCheck): Reported {
    return this.judge([check], [check.project]);
  }

  /** Judges the whole, and archives it. */
  finish(): Reported {
    const reported = this.judgeAll();
    const extras = this.plan.shard ? packShard(this.caseOf(this.selected)) : {};
    archiveRun(this.folder.workspaceRoot, reported, this.plan.config.report, { extras });
    return reported;
  }

  release(): void {
    unlockCheckout(this.folder.workspaceRoot, this.plan.lockId);
  }

  private judge(checks: PlannedCheck[], only?: string[]): Reported {
    return toReported(judge(this.caseOf(checks, only)), this.folder.workspaceRoot);
  }

  /** Each evidence file is read once. */
  private resultOf({ id, evidenceFolder }: PlannedCheck): Result | undefined {
    if (typeof this.results.get(id) !== 'object')
      this.results.set(id, readEvidence(join(this.folder.workspaceRoot, evidenceFolder)));
    return this.results.get(id);
  }

  /** Does all the reading that the judge needs. */
  private caseOf(checks: PlannedCheck[], only?: string[]): Case {
    const { plan, scope, results } = this;
    checks.forEach((check) => this.resultOf(check));
    const edited = editedSince(
      plan.snapshots.filter(({ project }) => only?.includes(project) ?? true),
      scope.textOf,
    );
    const secrets = secretsOf(
      this.folder,
      plan.projects.filter(({ name }) => only?.includes(name) ?? true),
    );
    const masks = { source: secrets.maskValues, command: secrets.maskOutput };
    return { plan, scope, checks, results, only, edited, masks, now: new Date() };
  }
}
