import { execPrefix, isFailure, shellCommand, UsageError } from '@codedecay/core';
import { findAgent, LATEST_FOLDER, NO_AGENT, openWorkspace, runAgent } from '@codedecay/pipeline';
import { openRun, renderFindings } from '@codedecay/report';
import { executorsFor } from './batch';
import { paintsOutput } from './color';

export const agent = executorsFor<object>(async (tasks, context, finish) => {
  const workspace = openWorkspace(context.root);
  const check = findAgent(workspace);
  if (!check) throw new UsageError(NO_AGENT);

  const rerun = shellCommand([
    ...execPrefix(workspace.folder),
    'nx',
    'run',
    `${check.project}:${context.targetName}`,
  ]);
  const report = await runAgent(workspace, check, openRun(workspace.folder.path(LATEST_FOLDER)), {
    log: console.log,
    rerun,
  });
  const toolAdapters = report.toolAdapters.filter(({ kind }) => kind === check.kind);
  const findings = report.findings.filter((finding) => finding.check === check.kind);
  const terminalOutput = renderFindings({ ...report, results: [], toolAdapters, findings }, paintsOutput());
  for (const { id } of tasks)
    finish(id, { success: !toolAdapters.some(({ status }) => isFailure(status)), terminalOutput });
});
