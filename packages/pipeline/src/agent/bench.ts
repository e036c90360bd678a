import { availableParallelism } from 'node:os';
import {
  CheckFailure,
  memoize,
  owns,
  UsageError,
  withTemporaryFolder,
  WORKSPACE_PROJECT,
  type CheckKey,
  type KeyedCheck,
  type Report,
} from '@codedecay/core';
import type { SuiteResult } from '@codedecay/suites';
import {
  Lanes,
  runInCopy,
  runSuites,
  Trials,
  type Baseline,
  type Decision,
  type Fault,
  type Overlay,
} from '@codedecay/trials';
import { type CheckContext, createContext, createWorkshop } from '../collect/context';
import { readPlan, type RunPlan } from '../plan/run-plan';
import type { Workspace } from '../workspace/workspace';

export type Control = SuiteResult & Baseline;

/** Some test files as they are to be tried: with other content for them or their helpers, if any. */
export interface Candidate {
  check: KeyedCheck;
  files?: string[];
  overlay: Overlay;
}

/** Trials of chosen tests beside the latest run, whose plan saves asking the task runner for its projects. */
export class Bench {
  private readonly contextOf = memoize((check: KeyedCheck) => this.contextFor({ check }));

  private constructor(
    readonly workspace: Workspace,
    readonly plan: RunPlan,
    readonly report: Report,
    private readonly scratch: string,
    private readonly lanes: Lanes,
    readonly signal?: AbortSignal,
  ) {}

  /** `plan` is by default the latest run's, and `lanes` are its own. */
  static async use<Result>(
    workspace: Workspace,
    report: Report,
    {
      signal,
      lanes,
      plan = readPlan(workspace.root),
    }: { signal?: AbortSignal; lanes?: Lanes; plan?: RunPlan },
    work: (bench: Bench) => Promise<Result>,
  ): Promise<Result> {
    if (!plan || plan.error)
      throw new UsageError('The latest run left no plan in this checkout. Run the checks again.');
    const workIn = (some: Lanes) =>
      withTemporaryFolder((scratch) => work(new Bench(workspace, plan, report, scratch, some, signal)));
    await lanes?.refresh();
    return lanes ? workIn(lanes) : Lanes.use(workspace.root, workIn, signal);
  }

  /** The coverage check whose suites would run a test file. */
  checkOf(testFile: string): KeyedCheck | undefined {
    const checks = this.plan.checks.filter(
      (check) => check.kind === 'coverage' && check.suites.length > 0 && owns(check, testFile),
    );
    return checks.find(({ project }) => project !== WORKSPACE_PROJECT) ?? checks[0];
  }

  contextFor(key: Pick<CheckKey, 'check' | 'baseFiles'>): CheckContext {
    const { workspace, plan, signal } = this;
    const whole: CheckKey = {
      schemaVersion: 1,
      safety: workspace.config.safety,
      versions: {},
      installed: [],
      env: {},
      inputs: '',
      ...key,
      check: { ...key.check, cache: false },
    };
    const { projects, runId, lockId } = plan;
    const options = {
      workspace: workspace.folder,
      projects,
      runId,
      lockId,
      evidenceFolder: '',
      cores: availableParallelism(),
      lanes: this.lanes,
      signal,
    };
    return createContext(whole, options, createWorkshop(whole, options, this.scratch));
  }

  /** A run with no fault. A runner that crashes counts as a test that broke. */
  run({ check, files, overlay }: Candidate, { coverage = false, times = 1 } = {}): Promise<Control> {
    const options = { coverage, times, files, args: check.args };
    return runSuites(check.suites, 0, (suite) =>
      runInCopy(this.contextOf(check), suite, overlay, options).catch((error: unknown) => {
        if (!(error instanceof CheckFailure) || error.status === 'skipped' || this.signal?.aborted)
          throw error;
        return { tests: [{ name: suite.name, status: 'broken', message: error.message }] };
      }),
    );
  }

  /** What the candidate's tests, whose run with no fault is `control`, make of some faults. */
  decide(
    { check, files, overlay }: Candidate,
    control: Control,
    faults: Fault[],
    options?: { onlyKills: boolean },
  ): Promise<Map<Fault, Decision>> {
    return new Trials({ ...this.contextOf(check), overlay, only: files, baseline: () => control }).decide(
      faults,
      options,
    );
  }
}
