import { availableParallelism } from 'node:os';
import { groupBy, readJsonIfValid, UsageError, WORKSPACE_PROJECT } from '@codedecay/core';
import type { CheckKey, Evidence, Folder } from '@codedecay/core';
import pLimit from 'p-limit';
import type { PlannedCheck, RunPlan } from '../plan/run-plan';
import { dependencyFinder } from '../workspace/graph';
import { collect } from './collect';

export interface Progress {
  onStart?(check: PlannedCheck): void;
  onEnd?(check: PlannedCheck, evidence: Evidence): void | Promise<void>;
}

export interface CollectAllOptions extends Progress {
  /** How many projects are checked at once. */
  parallel?: number;
  signal?: AbortSignal;
}

/** Collects checks from their key files: projects side by side, and each project's checks in order. */
export async function collectAll(
  workspace: Folder,
  plan: RunPlan,
  checks: PlannedCheck[],
  options: CollectAllOptions = {},
): Promise<void> {
  // The workspace's commands go first, as they often build what the other checks need.
  const isFirst = ({ project, evidenceKind }: PlannedCheck) =>
    project === WORKSPACE_PROJECT && evidenceKind === 'execution';
  const chains = [
    ...groupBy(
      checks.filter((check) => !isFirst(check)),
      ({ project }) => project,
    ).values(),
  ];
  const parallel = Math.max(1, Math.min(options.parallel ?? 3, chains.length));
  const cores = Math.max(1, Math.floor(availableParallelism() / parallel));

  const changedIn = groupBy(plan.snapshots, ({ project }) => project);
  const dependenciesOf = dependencyFinder(plan.projects);
  const snapshotsOf = (project: string) =>
    project === WORKSPACE_PROJECT
      ? plan.snapshots
      : [project, ...dependenciesOf(project)].flatMap((name) => changedIn.get(name) ?? []);

  async function inOrder(chain: PlannedCheck[]): Promise<void> {
    for (const check of chain) {
      const key = readJsonIfValid<CheckKey>(workspace.path(check.keyFile));
      if (!key)
        throw new UsageError(`The key file ${check.keyFile} is missing or damaged. Run the command again.`);
      options.onStart?.(check);
      const { runId, lockId } = plan;
      const evidence = await collect(key, {
        workspace,
        projects: plan.projects,
        runId,
        lockId,
        cores,
        evidenceFolder: check.evidenceFolder,
        services: check.services,
        snapshots: check.cache ? snapshotsOf(check.project) : [],
        signal: options.signal,
      });
      await options.onEnd?.(check, evidence);
    }
  }
  await inOrder(checks.filter(isFirst));
  await pLimit(parallel).map(chains, inOrder);
}
