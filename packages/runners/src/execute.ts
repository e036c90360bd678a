import { randomUUID } from 'node:crypto';
import {
  execPrefix,
  keepEnd,
  shellCommand,
  UsageError,
  type AuditScore,
  type Check,
  type Config,
  type Folder,
  type Report,
} from '@codedecay/core';
import {
  clearAbandonedPlaces,
  findAgentOfRun,
  findWorkspaceRoot,
  openFolder,
  openWorkspace,
  Run,
  runAgent,
  select,
  type Host,
  type Lanes,
  type Narrowing,
  type Progress,
} from '@codedecay/pipeline';
import { followingEvidence, hasWork, onlyWithWork } from './progress';
import { chooseRunner } from './choose';
import { prepare, servicesOf } from './direct';
import type { RunnerContext, RunnerName } from './task-runner';

export interface ExecuteOptions extends Narrowing {
  cwd?: string;
  base?: string;
  runner?: RunnerName;
  signal?: AbortSignal;
  /** It is an audit, which carries on this history. */
  audit?: AuditScore[];
  /** The caller is an agent, or asks one itself. */
  withoutAgent?: boolean;
  /** Copies and runners that outlast the run, for the checks that run in this process. */
  lanes?: Lanes;
}

export interface ExecuteObserver extends Progress {
  /** Gets the task runner's output, and notices such as waiting for another run. */
  output?(text: string): void;
}

const MOST_OUTPUT = 200_000;

type CommandHost = Host & { runChecks(run: Run, progress: Progress): Promise<void> };

/** Plans, collects, judges and reports one run, and then starts the agent. A `UsageError` means that nothing ran. */
export async function execute(
  options: ExecuteOptions = {},
  observer: ExecuteObserver = {},
): Promise<{ report: Report; settings: Config['report'] }> {
  const { base, shard, signal } = options;
  const { output = () => {} } = observer;
  const folder = openFolder(findWorkspaceRoot(options.cwd ?? process.cwd()));
  const locking = { log: (message: string) => output(`${message}\n`), signal };
  const rerun = (check?: Check) => rerunCommand(folder, options, check);

  let host: CommandHost | undefined;
  // A task runner lists every task, also those with nothing to do. That matters only where one has left no result.
  let said = '';
  const context = {
    folder,
    signal,
    output: (text: string) => void (said = keepEnd(said + text, MOST_OUTPUT)),
  };
  const request = { lockId: randomUUID(), base, shard, rerun, audit: options.audit };
  const run = await Run.start(
    folder,
    request,
    locking,
    async () => (host = await openHost(context, options, output)),
  );
  let reported;
  try {
    observer.onPlan?.(run.selected.filter(hasWork));
    if (run.selected.length > 0) await host?.runChecks(run, onlyWithWork(observer));
    if (run.selected.some((check) => !run.storedEvidenceOf(check))) output(said);
    // Also where it could not start: the latest report must not go on showing an earlier pass.
    reported = run.finish();
  } finally {
    run.release();
  }
  if (run.error || !host) throw run.error;

  const { workspace } = host;
  const agent =
    shard || options.checks || options.audit || options.withoutAgent || signal?.aborted
      ? undefined
      : findAgentOfRun(workspace);
  const report = agent
    ? await runAgent(workspace, agent, reported, { ...locking, rerun: rerun() })
    : reported.report;
  return { report, settings: workspace.config.report };
}

/** The checks run as the task runner's cached tasks where those are set up, and else in this process. */
async function openHost(
  context: RunnerContext,
  options: ExecuteOptions,
  tell: (text: string) => void,
): Promise<CommandHost> {
  const configured = openWorkspace(context.folder, []);
  const runner = chooseRunner(context, options.runner);
  const workspace = { ...configured, projects: await runner.projects() };
  const offered = options.runner === 'none' || runner.name === 'none' ? undefined : await runner.checkTasks();
  let tasks = offered && 'run' in offered ? offered : undefined;

  function goWithoutTasks({ reason, isFinal }: { reason: string; isFinal?: boolean }): void {
    if (options.runner && !isFinal)
      throw new UsageError(`${reason} Run "codedecay init", or use --runner none.`);
    tell(`${reason} The checks run without its cache.${isFinal ? '' : ' Run "codedecay init".'}\n`);
    tasks = undefined;
  }
  if (offered && !('run' in offered)) goWithoutTasks(offered);

  return {
    workspace,
    select(checks, scope) {
      const reason = tasks?.findMismatch?.(workspace, checks);
      if (reason) goWithoutTasks({ reason });
      tasks?.clear?.(workspace);
      return select(checks, workspace.projects, scope, options);
    },
    filesOf: (check) => tasks?.filesOf?.(check),
    servicesOf: (check) => (tasks?.startsServers ? [] : servicesOf(check, workspace.projects, runner)),
    async runChecks(run, { onStart, onEnd }) {
      const { signal, lanes } = options;
      if (tasks) {
        await followingEvidence(run, { onStart, onEnd }, tasks.run(run));
        if (signal?.aborted) await clearAbandonedPlaces();
        return run.goOn(run.selected, { onStart, onEnd, signal, lanes });
      }
      const ready = await prepare(run.selected, workspace.projects, runner, run.leaveOut.bind(run));
      await run.collect(ready, { onStart, onEnd, signal, lanes });
    },
  };
}

export function rerunCommand(
  workspace: Folder,
  { base, runner, audit }: ExecuteOptions,
  check?: Check,
): string {
  // `npx` would download a stranger's package of that name where ours is not installed.
  const prefix = workspace.has('node_modules/.bin/codedecay') ? execPrefix(workspace) : [];
  const flags = [
    ...(check ? ['--project', check.project, ...(audit ? [] : ['--check', check.kind])] : []),
    ...(base ? ['--base', base] : []),
    ...(runner ? ['--runner', runner] : []),
  ];
  return shellCommand([...prefix, 'codedecay', audit ? 'audit' : 'execute', ...flags]);
}
