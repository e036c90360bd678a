import { UsageError } from '@codedecay/core';
import { isBroken } from '@codedecay/pipeline';
import { withProgress, describeCollected, renderFindings } from '@codedecay/report';
import { parallelismOf } from '../plugin/command-line';
import { currentNxRun } from '../plugin/nx-run';
import { currentRun, executorsFor, isHosted } from './batch';
import { paintsOutput } from './color';

export interface CollectOptions {
  check: string;
}

export const collect = executorsFor<CollectOptions>(async (tasks, context, finish) => {
  const run = currentRun(context);
  const taskIds = new Map(tasks.map(({ id, project, options }) => [`${project}:${options.check}`, id]));
  const checks = run.selected.filter(({ id }) => taskIds.has(id));
  if (checks.length < tasks.length)
    throw new UsageError('The project graph has a check that the config no longer gives. Run "nx reset".');

  await withProgress(process.stdout, (progress) =>
    run.collect(checks, {
      parallel: parallelismOf(currentNxRun()?.argv ?? [], context.nxJsonConfiguration),
      onStart: progress.onStart,
      onEnd(check, evidence) {
        progress.onEnd(check);
        // Nx skips the gate of a failed task, so that task prints its own findings.
        const findings =
          isBroken(evidence) && !isHosted()
            ? renderFindings(run.judgeCheck(check).report, paintsOutput())
            : '';
        const endTime = Date.now();
        finish(taskIds.get(check.id) ?? '', {
          success: !isBroken(evidence),
          terminalOutput: `${findings}${describeCollected(check.id, evidence)}`,
          startTime: endTime - evidence.durationMs,
          endTime,
        });
      },
    }),
  );
});
