import { EventEmitter, on } from 'node:events';
import { messageOf, UsageError } from '@codedecay/core';
import { LOCK_TOKEN, openFolder, Run } from '@codedecay/pipeline';
import type { ExecutorContext, TaskGraph } from '@nx/devkit';
import { currentNxRun, isDistributed } from '../plugin/nx-run';

export interface BatchTask<Options> {
  id: string;
  project: string;
  options: Options;
}

export interface TaskOutcome {
  success: boolean;
  terminalOutput: string;
  startTime?: number;
  endTime?: number;
}

/** Does the work of many tasks in one process, and calls `finish` as each ends. */
export type Batch<Options> = (
  tasks: BatchTask<Options>[],
  context: ExecutorContext,
  finish: (id: string, outcome: TaskOutcome) => void,
) => Promise<void>;

/** Makes both of Nx's executor forms from one implementation. A process per task would cost 150 ms each. */
export function executorsFor<Options>(batch: Batch<Options>) {
  async function* runBatch(tasks: BatchTask<Options>[], context: ExecutorContext) {
    const events = new EventEmitter();
    const outcomes = on(events, 'outcome');
    const open = new Set(tasks.map(({ id }) => id));
    const finish = (task: string, result: TaskOutcome) =>
      void (open.delete(task) && events.emit('outcome', { task, result }));
    const failRest = (reason: string) => {
      // One task tells the reason. Two hundred copies of it would hide it.
      for (const [at, id] of [...open].entries())
        finish(id, { success: false, terminalOutput: at === 0 ? `${reason}\n` : '' });
    };
    batch(tasks, context, finish).then(
      () => failRest('The task ended without a result.'),
      (error) =>
        failRest(error instanceof UsageError || !context.isVerbose ? messageOf(error) : String(error.stack)),
    );
    for (let left = tasks.length; left > 0; left--)
      yield (await outcomes.next()).value[0] as { task: string; result: TaskOutcome };
  }

  return {
    batch(graph: TaskGraph, options: Record<string, Options>, _overrides: unknown, context: ExecutorContext) {
      // A batch outlives a killed `nx`, and would go on writing under a lock that has been freed.
      process.on('disconnect', () => process.exit());
      const tasks = Object.values(graph.tasks).map(({ id, target }) => ({
        id,
        project: target.project,
        options: options[id] as Options,
      }));
      return runBatch(tasks, context);
    },
    async single(options: Options, context: ExecutorContext) {
      const { value } = await runBatch(
        [{ id: 'task', project: context.projectName ?? '', options }],
        context,
      ).next();
      process.stdout.write(value?.result.terminalOutput ?? '');
      return { success: value?.result.success ?? false };
    },
  };
}

/** Whether `codedecay execute` started this `nx`. It has then planned the run, and will judge it. */
export function isHosted(): boolean {
  return process.env[LOCK_TOKEN] !== undefined;
}

export function currentRun({ root }: ExecutorContext): Run {
  const run = Run.join(
    openFolder(root),
    isDistributed() ? undefined : (process.env[LOCK_TOKEN] ?? currentNxRun()?.id ?? ''),
  );
  if (run) return run;
  throw new UsageError(
    "CodeDecay's plan task was not part of this run, so there is no evidence to trust. Run the command again without --exclude-task-dependencies.",
  );
}
