import { randomUUID } from 'node:crypto';
import { execPrefix, shellCommand, UsageError, type Check, type Folder, type Report } from '@codedecay/core';
import {
  archiveRun,
  lockCheckout,
  openFolder,
  openJudge,
  openWorkspace,
  startRun,
  unlockCheckout,
  type Progress,
} from '@codedecay/pipeline';
import { chooseRunner } from './choose';
import { runDirectly, servicesOf } from './direct';
import { select, type Narrowing } from './selection';
import type { RunnerName } from './task-runner';

export interface ExecuteOptions extends Narrowing {
  /** The top of the workspace. By default, the current folder. */
  cwd?: string;
  /** Judge the lines changed since the merge base with this branch or commit. Without it, everything. */
  base?: string;
  /** By default, the workspace's task runner where CodeDecay is set up in it. */
  runner?: RunnerName;
  signal?: AbortSignal;
}

export interface ExecuteObserver extends Progress {
  /** Gets the task runner's output, and notices such as waiting for another run. */
  output?(text: string): void;
}

/** Plans, collects, judges and reports one run. A `UsageError` means that nothing ran. */
export async function execute(options: ExecuteOptions = {}, observer: ExecuteObserver = {}): Promise<Report> {
  const { base, shard, signal } = options;
  const { output = () => {} } = observer;
  const folder = openFolder(options.cwd ?? process.cwd());
  const root = folder.workspaceRoot;
  const configured = openWorkspace(folder, []);

  const runner = chooseRunner({ folder, output, signal }, options.runner);
  const workspace = { ...configured, projects: await runner.projects() };
  const tasks = options.runner === 'none' ? undefined : await runner.checkTasks();
  if (!tasks && options.runner && options.runner !== 'none') {
    throw new UsageError(
      `CodeDecay is not set up in ${options.runner}. Run "codedecay init", or use --runner none.`,
    );
  }

  const lockId = randomUUID();
  await lockCheckout(root, lockId, { log: (message) => output(`${message}\n`), signal });
  try {
    const plan = await startRun(workspace, {
      lockId,
      base,
      shard,
      filesOf: tasks?.filesOf,
      servicesOf: tasks?.startsServers ? undefined : (check) => servicesOf(check, workspace.projects, runner),
      rerun: (check) => rerunCommand(folder, options, check),
      select(checks, scope) {
        tasks?.verify?.(workspace, checks);
        return select(checks, workspace.projects, scope, options);
      },
    });
    if (plan.selection.checks.length > 0)
      await (tasks ? tasks.run(plan) : runDirectly(workspace, plan, runner, { ...observer, signal }));

    const verdict = (await openJudge(root, plan)).run();
    archiveRun(root, verdict, plan.config.report);
    return verdict.report;
  } finally {
    unlockCheckout(root, lockId);
  }
}

export function rerunCommand(workspace: Folder, { base, runner }: ExecuteOptions, check?: Check): string {
  // `npx` would download a stranger's package of that name where ours is not installed.
  const prefix = workspace.has('node_modules/.bin/codedecay') ? execPrefix(workspace) : [];
  const flags = [
    ...(check ? ['--project', check.project, '--check', check.kind] : []),
    ...(base ? ['--base', base] : []),
    ...(runner ? ['--runner', runner] : []),
  ];
  return shellCommand([...prefix, 'codedecay', 'execute', ...flags]);
}
