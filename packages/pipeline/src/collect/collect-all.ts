import { rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { adapters } from '@codedecay/adapters';
import {
  fileNameFor,
  groupBy,
  LOCAL_FOLDER,
  readJsonIfValid,
  unique,
  UsageError,
  withLock,
  WORKSPACE_PROJECT,
  writeAtomically,
  type CheckKey,
  type Evidence,
  type Folder,
  type Headway,
} from '@codedecay/core';
import { giveHeadStart, Lanes, mayRunTwice, type Baseline } from '@codedecay/trials';
import pLimit from 'p-limit';
import { codeDigester } from '../change/code-digests';
import { LOCK_TOKEN, type PlannedCheck, type RunPlan } from '../plan/run-plan';
import { createContext, createWorkshop, type CollectOptions } from './context';
import { Ledger } from './ledger';
import { dependencyFinder } from '../workspace/graph';
import { collect } from './collect';

const TESTS_START_MS = 20;

export interface Progress {
  /** These checks are to run. */
  onPlan?(checks: PlannedCheck[]): void;
  /** `describe` says how far the check is, if it can tell. */
  onStart?(check: PlannedCheck, describe: () => Headway): void;
  onEnd?(check: PlannedCheck, evidence: Evidence): void | Promise<void>;
}

export interface CollectAllOptions extends Progress {
  /** How many projects are checked at once. */
  parallel?: number;
  signal?: AbortSignal;
  /** Copies and runners that outlast the run. */
  lanes?: Lanes;
  /** What trials start from, in place of this run's coverage. */
  baseline?: Baseline;
}

/** Collects checks from their key files: projects side by side, and also a project's trials. */
export async function collectAll(
  workspace: Folder,
  plan: RunPlan,
  given: PlannedCheck[],
  { signal, ...options }: CollectAllOptions = {},
): Promise<void> {
  const ledger = new Ledger(workspace, plan);
  const withTrials = given.filter(({ hasTrials }) => hasTrials);
  // Turborepo starts a package's trials beside its coverage. Whichever comes first collects that for both.
  const checks = unique([...given, ...withTrials.flatMap((check) => ledger.lackedBy(check) ?? [])]);
  const changedIn = groupBy(plan.snapshots, ({ project }) => project);
  const dependenciesOf = dependencyFinder(plan.projects);
  const digestOfCode = codeDigester(workspace.workspaceRoot, plan.change);

  function open(check: PlannedCheck, lanes: Lanes, cores = 1): [CheckKey, CollectOptions] {
    const key = readJsonIfValid<CheckKey>(workspace.path(check.keyFile));
    if (!key)
      throw new UsageError(`The key file ${check.keyFile} is missing or damaged. Run the command again.`);
    const { project, evidenceFolder, services, cache } = check;
    const snapshots =
      project === WORKSPACE_PROJECT
        ? plan.snapshots
        : [project, ...dependenciesOf(project)].flatMap((name) => changedIn.get(name) ?? []);
    const { projects, runId, lockId } = plan;
    const ofRun = {
      workspace,
      projects,
      runId,
      lockId,
      digestOfCode,
      signal,
      ledger,
      lanes,
      baseline: options.baseline,
    };
    return [key, { ...ofRun, cores, evidenceFolder, services, snapshots: cache ? snapshots : [] }];
  }

  async function collectOne(check: PlannedCheck, lanes: Lanes, cores: number): Promise<void> {
    const observer = given.includes(check) ? options : {};
    const [key, settings] = open(check, lanes, cores);
    let describe = (): Headway => ({});
    observer.onStart?.(check, () => describe());
    const work = () => collect(key, { ...settings, showProgress: (how) => (describe = how) });
    const once = async () => {
      const known = ledger.evidenceOf(check.id);
      return known?.runId === plan.runId ? known : work();
    };
    const lock = workspace.path(`${LOCAL_FOLDER}/locks/${fileNameFor(check.evidenceFolder)}.json`);
    const stopTelling = process.env[LOCK_TOKEN]
      ? keepTelling(progressFileOf(workspace, plan, check), () => describe())
      : undefined;
    const evidence = await (check.suites.length > 0 ? withLock(lock, { signal }, once) : work()).finally(
      stopTelling,
    );
    await observer.onEnd?.(check, evidence);
  }

  async function collectStage(stage: PlannedCheck[], lanes: Lanes): Promise<void> {
    const projects = [...groupBy(stage, ({ project }) => project).values()];
    // Test runners start workers of their own, and on a crowded machine tests time out.
    const most = stage.some(({ runsTests }) => runsTests) ? availableParallelism() : Infinity;
    const parallel = Math.max(1, Math.min(options.parallel ?? 3, projects.length, most));
    const cores = Math.max(1, Math.floor(availableParallelism() / parallel));
    await pLimit(parallel).map(projects, (own) => lanes.forProject(() => collectProject(own, lanes, cores)));
  }

  /** Checks with trials go side by side where their tests can, and the lanes give each its share. */
  async function collectProject(own: PlannedCheck[], lanes: Lanes, cores: number): Promise<void> {
    const trying = own.filter(({ hasTrials, suites }) => hasTrials && suites.length > 0);
    const coverage = trying.length > 1 ? ledger.evidenceOf(`${own[0]?.project}:coverage`) : undefined;
    const suites = trying.flatMap((check) => check.suites);
    const beside = mayRunTwice(suites, coverage) ? trying : [];
    for (const check of own.filter((one) => !beside.includes(one))) await collectOne(check, lanes, cores);
    await Promise.all(beside.map((check) => collectOne(check, lanes, cores)));
  }

  /** A test runner leaves one core free. That is enough to prepare the first few checks that have trials. */
  function prepareTrials(lanes: Lanes, spareCores: number, isEarly: () => boolean): void {
    const byProject = [...groupBy(withTrials, ({ project }) => project)];
    for (const [at, [project, own]] of byProject.slice(0, availableParallelism()).entries()) {
      const opened = own.map((check) => open(check, lanes)).filter(([key]) => key.safety.allowCommands);
      for (const [key] of opened)
        adapters
          .find(({ kind }) => kind === key.check.adapter)
          ?.prepare?.(key, workspace.at(key.check.root), lanes.signal);
      const first = opened.find(([key]) => needsWarmRunner(key));
      const changed = changedIn.get(project)?.map(({ file }) => file) ?? [];
      if (first && at < spareCores)
        giveHeadStart(createContext(...first, createWorkshop(...first, '')), changed, isEarly);
    }
  }

  const [commands = [], measuring = [], trying = []] = [0, 1, 2].map((at) =>
    checks.filter((check) => stageOf(check) === at),
  );
  // A copy has to wait for whatever may build what the tests load.
  const isSettled = !measuring.some(mayBuild);
  const running = measuring.filter(
    ({ evidenceKind, suites }) => evidenceKind === 'coverage' && suites.length > 0,
  );
  async function collectStages(lanes: Lanes): Promise<void> {
    await collectStage(commands, lanes);
    await lanes.refresh();
    let isMeasuring = true;
    const spareCores = isSettled ? Math.ceil((availableParallelism() - running.length) / 2) : 0;
    // All else waits for the tests, so they get started first.
    const prepare = () =>
      delay(TESTS_START_MS).then(() => prepareTrials(lanes, spareCores, () => isMeasuring));
    await Promise.all([
      collectStage(measuring, lanes).finally(() => (isMeasuring = false)),
      measuring.length > 0 && withTrials.length > 0 && prepare(),
    ]);
    if (!isSettled) await lanes.refresh();
    await collectStage(trying, lanes);
  }
  await (options.lanes
    ? collectStages(options.lanes)
    : Lanes.use(workspace.workspaceRoot, collectStages, signal));
}

export function progressFileOf(workspace: Folder, { runId }: RunPlan, { id }: PlannedCheck): string {
  return workspace.path(`${LOCAL_FOLDER}/locks/${fileNameFor(`${runId} ${id}`)}.progress.json`);
}

/** For the command that has started the task runner, and shows the progress of all its tasks. */
function keepTelling(file: string, describe: () => Headway): () => void {
  const timer = setInterval(() => writeAtomically(file, JSON.stringify(describe())), 1000);
  return () => {
    clearInterval(timer);
    rmSync(file, { force: true });
  };
}

function mayBuild({ suites, evidenceKind, onlyReads, focused, undoes }: PlannedCheck): boolean {
  if (suites.length > 0) return suites.some(({ before }) => before.length > 0);
  return !onlyReads && !focused && !undoes && evidenceKind !== 'static-analysis';
}

/** A replay tries faults only where a test may assert less than it did. */
function needsWarmRunner({ check, baseFiles }: CheckKey): boolean {
  return (
    !baseFiles || Boolean(check.mutation && baseFiles.some(({ keepsExpectations }) => !keepsExpectations))
  );
}

/**
 * The workspace's commands go first, as they often build what the other checks need. Checks with trials to
 * run go last: they then have the cores to themselves, and learn from every project's coverage.
 */
function stageOf({ project, evidenceKind, hasTrials }: PlannedCheck): number {
  return project === WORKSPACE_PROJECT && evidenceKind === 'execution' ? 0 : hasTrials ? 2 : 1;
}
