import { isFailure } from '@codedecay/core';
import { openFolder, openJudge } from '@codedecay/pipeline';
import { renderClosingLine, renderFindings, wantsColor } from '@codedecay/report';
import { currentPlan, executorsFor, isHosted } from './batch';

export const gate = executorsFor<object>(async (tasks, context, finish) => {
  if (isHosted()) return tasks.forEach(({ id }) => finish(id, { success: true, terminalOutput: '' }));

  const root = openFolder(context.root).workspaceRoot;
  const judge = await openJudge(root, currentPlan(root));
  const color = wantsColor(process.stdout);
  const outcomes = tasks.map(({ id, project }) => {
    const { report } = judge.project(project);
    const isEmpty = report.summary.total === 0 && report.findings.length === 0;
    const text = isEmpty
      ? ''
      : `${renderFindings(report, color)}${renderClosingLine(report, color, { subject: project })}\n`;
    return { id, text, success: !isFailure(report.summary.status) };
  });
  // Nx hides what a passing task returns, and with it every warning and the reason for each skip.
  process.stdout.write(
    outcomes
      .filter(({ success }) => success)
      .map(({ text }) => text)
      .join(''),
  );
  for (const { id, text, success } of outcomes) finish(id, { success, terminalOutput: success ? '' : text });
});
