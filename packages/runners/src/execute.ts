import { randomUUID } from 'node:crypto';
import {
  execPrefix,
  shellCommand,
  UsageError,
  type Check,
  type Config,
  type Folder,
  type Report,
} from '@codedecay/core';
import {
  archiveRun,
  failedPlan,
  findAgent,
  findWorkspaceRoot,
  holdingCheckout,
  openFolder,
  openJudge,
  openWorkspace,
  runAgent,
  startRun,
} from '@codedecay/pipeline';
import type { Progress, RunPlan, RunRequest, Workspace } from '@codedecay/pipeline';
import { chooseRunner } from './choose';
import { runDirectly, servicesOf } from './direct';
import { select, type Narrowing } from './selection';
import type { RunnerContext, RunnerName } from './task-runner';

export interface ExecuteOptions extends Narrowing {
  cwd?: string;
  base?: string;
  runner?: RunnerName;
  signal?: AbortSignal;
}

export interface ExecuteObserver extends Progress {
  /** Gets the task runner's output, and notices such as waiting for another run. */
  output?(text: string): void;
}

/** Plans, collects, judges and reports one run, and then starts the agent. A `UsageError` means that nothing ran. */
export async function execute(
  options: ExecuteOptions = {},
  observer: ExecuteObserver = {},
): Promise<{ report: Report; settings: Config['report'] }> {
  const { base, shard, signal } = options;
  const { output = () => {} } = observer;
  const folder = openFolder(findWorkspaceRoot(options.cwd ?? process.cwd()));
  const root = folder.workspaceRoot;
  const locking = { log: (message: string) => output(`${message}\n`), signal };
  const request = {
    lockId: randomUUID(),
    base,
    shard,
    rerun: (check?: Check) => rerunCommand(folder, options, check),
  };

  async function report(plan: RunPlan) {
    const verdict = (await openJudge(root, plan)).run();
    archiveRun(root, verdict, plan.config.report);
    return verdict;
  }

  const { workspace, verdict } = await holdingCheckout(root, request.lockId, locking, async () => {
    const { workspace, plan } = await collect({ folder, output, signal }, request, options, observer).catch(
      async (error) => {
        // The latest report must not go on showing an earlier pass.
        if (error instanceof UsageError) await report(failedPlan(request, error));
        throw error;
      },
    );
    return { workspace, verdict: await report(plan) };
  });

  const agent = shard || options.checks || signal?.aborted ? undefined : findAgent(workspace);
  return {
    report: agent
      ? await runAgent(workspace, agent, verdict, { ...locking, rerun: request.rerun() })
      : verdict.report,
    settings: workspace.config.report,
  };
}

async function collect(
  context: RunnerContext,
  request: Omit<RunRequest, 'select'>,
  options: ExecuteOptions,
  progress: Progress,
): Promise<{ workspace: Workspace; plan: RunPlan }> {
  const configured = openWorkspace(context.folder, []);
  const runner = chooseRunner(context, options.runner);
  const workspace = { ...configured, projects: await runner.projects() };
  const tasks = options.runner === 'none' ? undefined : await runner.checkTasks();
  if (!tasks && options.runner && options.runner !== 'none') {
    throw new UsageError(
      `CodeDecay is not set up in ${options.runner}. Run "codedecay init", or use --runner none.`,
    );
  }
  if (!tasks && !options.runner && runner.name !== 'none') {
    context.output(
      `CodeDecay is not set up in ${runner.name}, so the checks run without its cache. Run "codedecay init".\n`,
    );
  }

  const plan = await startRun(workspace, {
    ...request,
    filesOf: tasks?.filesOf,
    servicesOf: tasks?.startsServers ? undefined : (check) => servicesOf(check, workspace.projects, runner),
    select(checks, scope) {
      tasks?.verify?.(workspace, checks);
      return select(checks, workspace.projects, scope, options);
    },
  });
  if (plan.selection.checks.length > 0) {
    await (tasks
      ? tasks.run(plan)
      : runDirectly(workspace, plan, runner, { ...progress, signal: context.signal }));
  }
  return { workspace, plan };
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
