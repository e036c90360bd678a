import { lazy, UsageError } from '@codedecay/core';
import { collectAll, isBroken, openFolder, openJudge } from '@codedecay/pipeline';
import { createProgress, describeCollected, renderFindings } from '@codedecay/report';
import type { ExecutorContext } from '@nx/devkit';
import { currentNxRun } from '../plugin/nx-run';
import { currentPlan, executorsFor, isHosted } from './batch';
import { paintsOutput } from './color';

export interface CollectOptions {
  check: string;
}

export const collect = executorsFor<CollectOptions>(async (tasks, context, finish) => {
  const folder = openFolder(context.root);
  const plan = currentPlan(folder.workspaceRoot);
  const taskIds = new Map(tasks.map(({ id, project, options }) => [`${project}:${options.check}`, id]));
  const checks = plan.checks.filter(({ id, keyDigest }) => taskIds.has(id) && keyDigest);
  if (checks.length < tasks.length)
    throw new UsageError('The project graph has a check that the config no longer gives. Run "nx reset".');

  const judge = lazy(() => openJudge(folder.workspaceRoot, plan));
  const progress = createProgress(console.log, { announce: false });
  await collectAll(folder, plan, checks, {
    parallel: parallelism(context),
    onStart: progress.onStart,
    async onEnd(check, evidence) {
      progress.onEnd(check, evidence);
      // Nx skips the gate of a failed task, so that task prints its own findings.
      const findings =
        isBroken(evidence) && !isHosted()
          ? renderFindings((await judge()).check(check).report, paintsOutput())
          : '';
      const endTime = Date.now();
      finish(taskIds.get(check.id) ?? '', {
        success: !isBroken(evidence),
        terminalOutput: `${findings}${describeCollected(check.id, evidence)}\n`,
        startTime: endTime - evidence.durationMs,
        endTime,
      });
    },
  });
});

/** Nx counts a batch as one task, so the batch keeps to the user's limit itself. */
function parallelism({ nxJsonConfiguration }: ExecutorContext): number | undefined {
  const flag =
    /--parallel[= ](\d+|false)/.exec(currentNxRun()?.argv.join(' ') ?? '')?.[1] ?? process.env['NX_PARALLEL'];
  return flag === 'false' ? 1 : Number(flag) || nxJsonConfiguration.parallel;
}
