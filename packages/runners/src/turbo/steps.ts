// What the package scripts do when Turborepo runs them: `codedecay task plan`, `collect` and `gate`.
import { dirname } from 'node:path';
import {
  findAncestor,
  isFailure,
  relativeInside,
  UsageError,
  WORKSPACE_PROJECT,
  type Folder,
  type Report,
} from '@codedecay/core';
import {
  collectAll,
  isAgent,
  isBroken,
  LOCK_TOKEN,
  lockCheckout,
  openFolder,
  openJudge,
  openWorkspace,
  readPlan,
  startRun,
  type Progress,
  type RunPlan,
} from '@codedecay/pipeline';
import { servicesOf } from '../direct';
import { rerunCommand } from '../execute';
import { findTurboFile, turboProjects } from './config';
import { turboRunner } from './runner';
import { assertInSync } from './sync';
import { turboFiles } from './tasks';

export interface StepResult {
  success: boolean;
  /** What to show. Absent when `codedecay execute` started Turborepo, and shows the whole run itself. */
  report?: Report;
}

export async function planStep(cwd: string, log: (message: string) => void): Promise<StepResult> {
  if (process.env[LOCK_TOKEN]) return { success: true };
  const folder = workspaceAbove(cwd);
  const workspace = openWorkspace(folder, turboProjects(folder));
  const turbo = turboProcess();
  const [base, head] = [
    process.env['TURBO_SCM_BASE'] || undefined,
    process.env['TURBO_SCM_HEAD'] || undefined,
  ];
  const runner = turboRunner({ folder, output: log });

  // No task knows when the run ends, so the lock names the `turbo` process and ends with it.
  await lockCheckout(workspace.root, turbo.lockId, { pid: turbo.pid, log });
  await startRun(workspace, {
    lockId: turbo.lockId,
    base,
    head,
    filesOf: turboFiles,
    servicesOf: (check) => servicesOf(check, workspace.projects, runner),
    rerun: (check) => rerunCommand(folder, { base }, check),
    select(checks) {
      assertInSync(workspace, checks);
      // A task cannot see which packages Turborepo chose, so each gate judges its own.
      return {
        projects: [],
        checks: checks.filter((check) => !isAgent(check)).map(({ id }) => id),
        narrowed: true,
      };
    },
  });
  return { success: true };
}

export async function collectStep(cwd: string, name: string, progress: Progress): Promise<StepResult> {
  const { folder, plan, root } = currentRun(cwd);
  const check = plan.checks.find(
    (candidate) =>
      candidate.root === root && candidate.evidenceFolder.endsWith(`/${name}`) && candidate.keyDigest,
  );
  if (!check)
    throw new UsageError(
      `This run has no ${name} check in ${root}. Run "codedecay init" to update the tasks.`,
    );

  let success = false;
  await collectAll(folder, plan, [check], {
    onStart: progress.onStart,
    async onEnd(_, evidence) {
      success = !isBroken(evidence);
      await progress.onEnd?.(check, evidence);
    },
  });
  if (success || process.env[LOCK_TOKEN]) return { success };
  return { success, report: (await openJudge(folder.workspaceRoot, plan)).check(check).report };
}

export async function gateStep(cwd: string): Promise<StepResult> {
  const { folder, plan, root } = currentRun(cwd);
  const names = [
    ...plan.projects.filter((project) => project.root === root).map(({ name }) => name),
    ...(root === '.' ? [WORKSPACE_PROJECT] : []),
  ];
  const { report } = (await openJudge(folder.workspaceRoot, plan)).projects(names);
  return { success: !isFailure(report.summary.status), report };
}

function currentRun(cwd: string): { folder: Folder; plan: RunPlan; root: string } {
  const folder = workspaceAbove(cwd);
  const plan = readPlan(folder.workspaceRoot, process.env[LOCK_TOKEN] ?? turboProcess().lockId);
  if (!plan)
    throw new UsageError(
      "CodeDecay's plan task failed or was left out of this run, so there is no evidence to trust.",
    );
  return { folder, plan, root: relativeInside(folder.workspaceRoot, openFolder(cwd).workspaceRoot) ?? '.' };
}

function turboProcess(): { pid: number; lockId: string } {
  const turbo = findAncestor('turbo');
  if (!turbo)
    throw new UsageError(
      'This script is a step of a Turborepo run. Use "turbo run codedecay-execute" or "codedecay execute".',
    );
  return { pid: turbo.pid, lockId: `turbo ${turbo.pid} ${turbo.startTime}` };
}

/** A package's own `turbo.json` extends the root's, and so is not the top. */
function workspaceAbove(start: string): Folder {
  const folder = openFolder(start);
  const path = folder.workspaceRoot;
  const file = findTurboFile(folder);
  if (file && !folder.json(file)?.['extends']) return folder;
  if (dirname(path) === path) throw new UsageError('There is no turbo.json above this folder.');
  return workspaceAbove(dirname(path));
}
