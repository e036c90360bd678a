// What the package scripts do when Turborepo runs them: `codedecay task plan`, `collect` and `gate`.
import { dirname } from 'node:path';
import {
  argumentsOf,
  findAncestor,
  isFailure,
  relativeInside,
  UsageError,
  WORKSPACE_PROJECT,
} from '@codedecay/core';
import type { Check, Folder, Report } from '@codedecay/core';
import {
  isAgent,
  isBroken,
  LOCK_TOKEN,
  openFolder,
  openWorkspace,
  Run,
  type Host,
  type Progress,
} from '@codedecay/pipeline';
import { servicesOf } from '../direct';
import { rerunCommand } from '../execute';
import { checkWhatAffectedMisses } from './affected';
import { findTurboFile, turboProjects, whyTooOld } from './config';
import { turboRunner } from './runner';
import { scriptOf, turboFiles } from './scripts';
import { clearKeys, findMismatch } from './sync';

export interface StepResult {
  success: boolean;
  /** What to show. Absent when `codedecay execute` started Turborepo, and shows the whole run itself. */
  reports?: Report[];
}

export async function planStep(cwd: string, log: (message: string) => void): Promise<StepResult> {
  if (process.env[LOCK_TOKEN]) return { success: true };
  const folder = workspaceAbove(cwd);
  const { lockId, pid } = turboProcess();
  const [base, head] = [
    process.env['TURBO_SCM_BASE'] || undefined,
    process.env['TURBO_SCM_HEAD'] || undefined,
  ];
  const rerun = (check?: Check) => rerunCommand(folder, { base }, check);
  // No task knows when the run ends, so the lock names the `turbo` process and ends with it.
  const run = await Run.start(folder, { lockId, base, head, rerun }, { pid, log }, () =>
    openHost(folder, log),
  );
  if (run.error) throw run.error;
  return { success: true };
}

function openHost(folder: Folder, log: (message: string) => void): Host {
  const tooOld = whyTooOld(folder);
  if (tooOld) throw new UsageError(`${tooOld} Upgrade turbo, or use "codedecay execute".`);
  const workspace = openWorkspace(folder, turboProjects(folder));
  const runner = turboRunner({ folder, output: log });
  return {
    workspace,
    filesOf: turboFiles,
    servicesOf: (check) => servicesOf(check, workspace.projects, runner),
    select(checks) {
      const mismatch = findMismatch(workspace, checks);
      if (mismatch) throw new UsageError(`${mismatch} Run "codedecay init" to update them.`);
      clearKeys(workspace);
      // A task cannot see which packages Turborepo chose, so each gate judges its own.
      return {
        projects: [],
        checks: checks.filter((check) => !isAgent(check)).map(({ id }) => id),
        narrowed: true,
      };
    },
  };
}

/** Collects the run's checks that share one script of this package. There may be none. */
export async function collectStep(cwd: string, script: string, progress: Progress): Promise<StepResult> {
  const { folder, run, root } = currentRun(cwd);
  const checks = run.selected.filter((check) => check.root === root && scriptOf(folder, check) === script);
  await run.collect(checks, progress);
  const broken = checks.filter((check) => isBroken(run.evidenceOf(check)));
  const reports = process.env[LOCK_TOKEN] ? [] : broken.map((check) => run.judgeCheck(check).report);
  return { success: broken.length === 0, reports };
}

export async function gateStep(cwd: string): Promise<StepResult> {
  const { folder, run, root } = currentRun(cwd);
  const isAffected = !process.env[LOCK_TOKEN] && argumentsOf(turboProcess().pid).includes('--affected');
  await run.goOn(run.selected.filter((check) => check.root === root));
  const own = run.plan.projects.filter((project) => project.root === root).map(({ name }) => name);
  const { report } = run.judgeProjects([
    ...own,
    ...(root === '.' ? [WORKSPACE_PROJECT] : []),
    ...(isAffected ? await checkWhatAffectedMisses(run, folder, root) : []),
  ]);
  return { success: !isFailure(report.summary.status), reports: [report] };
}

function currentRun(cwd: string): { folder: Folder; run: Run; root: string } {
  const folder = workspaceAbove(cwd);
  const run = Run.join(folder, process.env[LOCK_TOKEN] ?? turboProcess().lockId);
  if (!run || run.plan.error)
    throw new UsageError(
      "CodeDecay's plan task failed or was left out of this run, so there is no evidence to trust.",
    );
  return { folder, run, root: relativeInside(folder.workspaceRoot, openFolder(cwd).workspaceRoot) ?? '.' };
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
