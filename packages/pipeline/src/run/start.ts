import { rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  formatJson,
  messageOf,
  readTextIfPresent,
  UsageError,
  WORKSPACE_PROJECT,
  writeAtomically,
} from '@codedecay/core';
import type { Check, ConfigWarning, Shard } from '@codedecay/core';
import { configSchema } from '../config';
import { planChecks } from '../plan/checks';
import { selectorsOf } from '../plan/entries';
import { createKeyMaker, digestOf } from '../plan/keys';
import { assertPrerequisitesExist } from '../plan/prerequisites';
import { noticesOf } from '../replay/notices';
import { readScope, type Scope, type ScopeRequest } from '../scope';
import type { Workspace } from '../workspace/workspace';
import { ignoreLocalFolder } from './checkout-lock';
import {
  centralFiles,
  newRunId,
  writePlan,
  type CheckFiles,
  type PlannedCheck,
  type RunPlan,
  type Selection,
  type Service,
} from './run-plan';
import { takeSnapshots } from './snapshots';

/** What a host tells the pipeline about the run that it is making. */
export interface RunRequest extends ScopeRequest {
  lockId: string;
  shard?: Shard;
  select(checks: Check[], scope: Scope): Selection;
  /** The command that runs one check again or, without one, the whole run. */
  rerun(check?: Check): string;
  filesOf?(check: Check): CheckFiles;
  servicesOf?(check: Check): Service[];
}

/** The plan step: reads the diff, writes each check's key and clears its evidence. The caller holds the lock. */
export async function startRun(workspace: Workspace, request: RunRequest): Promise<RunPlan> {
  const { root, config, projects } = workspace;
  const blank = emptyPlan(request);
  if (projects.some(({ name }) => name === WORKSPACE_PROJECT)) {
    throw new UsageError(
      `A project is named "${WORKSPACE_PROJECT}", which is the name of the workspace's own checks. Rename it.`,
    );
  }
  const checks = planChecks(workspace);
  const scope = await readScope(root, projects, config.gate, request);
  const snapshots = takeSnapshots(scope);
  const selection = request.select(checks, scope);
  const selected = new Set(selection.checks);
  assertPrerequisitesExist(
    workspace,
    checks.filter(({ id }) => selected.has(id)),
  );
  const keyOf = createKeyMaker(workspace, scope);

  const planned: PlannedCheck[] = [];
  for (const check of checks) {
    const files = (request.filesOf ?? centralFiles)(check);
    const entry: PlannedCheck = {
      ...check,
      ...files,
      keyDigest: '',
      rerun: request.rerun(check),
      services: request.servicesOf?.(check),
    };
    planned.push(entry);
    if (!selected.has(check.id)) continue;

    const key = await keyOf(check);
    Object.assign(entry, {
      keyDigest: digestOf(key),
      focus: key.focus,
      toolVersion: key.versions[check.kind] ?? Object.values(check.versions)[0],
    });
    if (request.filesOf) ignoreLocalFolder(join(root, check.root));
    const [keyPath, keyText] = [join(root, files.keyFile), formatJson(key)];
    if (readTextIfPresent(keyPath) !== keyText) writeAtomically(keyPath, keyText);
    // From here on, evidence that exists was made or restored by this run.
    rmSync(join(root, files.evidenceFolder), { recursive: true, force: true });
  }

  const plan: RunPlan = {
    ...blank,
    config: { gate: config.gate, report: config.report },
    configFile: workspace.file,
    notices: [
      ...[...workspace.warnings, ...unmatchedSelectors(workspace)].map((warning) => ({
        ...warning,
        rule: 'config',
      })),
      ...noticesOf(workspace, checks, scope),
    ],
    projects: projects.map((project) => ({ ...project, targets: {} })),
    checks: planned,
    selection,
    snapshots,
  };
  writePlan(root, plan);
  return plan;
}

/** The plan of a run that could not start, so that its report says why instead of repeating the last one. */
export function failedPlan(request: Omit<RunRequest, 'select'>, error: unknown): RunPlan {
  const plan = emptyPlan(request);
  // The user's own `keepRuns` may be what could not be read, so this run removes no earlier one.
  const report = { ...plan.config.report, keepRuns: Number.MAX_SAFE_INTEGER };
  return { ...plan, config: { ...plan.config, report }, error: messageOf(error) };
}

export function emptyPlan({ lockId, base, head, shard, rerun }: Omit<RunRequest, 'select'>): RunPlan {
  const { gate, report } = configSchema().parse({});
  return {
    runId: newRunId(),
    lockId,
    startedMs: Date.now(),
    base,
    head,
    shard,
    config: { gate, report },
    notices: [],
    projects: [],
    checks: [],
    selection: { projects: [], checks: [], narrowed: false },
    snapshots: [],
    rerun: rerun(),
  };
}

function unmatchedSelectors(workspace: Workspace): ConfigWarning[] {
  return selectorsOf(workspace)
    .filter(({ matches }) => !workspace.projects.some(matches))
    .map(({ text }) => ({
      file: workspace.file ?? '',
      line: workspace.lineOf(['projects', text]),
      message: `"${text}" under projects matches no project, so its settings do nothing.`,
    }));
}
