import { isFailure } from '@codedecay/core';
import { closingText, openWorkspace, reportOnRuns } from '@codedecay/pipeline';
import { executorsFor } from './batch';
import { paintsOutput } from './color';

export interface ReportOptions {
  /** Run folders to merge, relative to the workspace. Without them, the last run. */
  runs?: string[];
}

export const report = executorsFor<ReportOptions>(async (tasks, context, finish) => {
  const workspace = openWorkspace(context.root, []);
  for (const { id, options } of tasks) {
    const merged = await reportOnRuns(workspace, options.runs ?? [], console.log);
    finish(id, {
      success: !isFailure(merged.summary.status),
      terminalOutput: closingText(merged, workspace.config.report, paintsOutput()),
    });
  }
});
