import { isFailure, listSome, WORKSPACE_PROJECT } from '@codedecay/core';
import { reportPath } from '@codedecay/pipeline';
import { withProgress, renderClosingLine, renderFindings } from '@codedecay/report';
import { currentRun, executorsFor, isHosted, type Batch } from './batch';
import { paintsOutput } from './color';

export const judgeGates: Batch<object> = async (tasks, context, finish) => {
  if (isHosted()) return tasks.forEach(({ id }) => finish(id, { success: true, terminalOutput: '' }));

  const run = currentRun(context);
  const gated = new Set([...tasks.map(({ project }) => project), WORKSPACE_PROJECT]);
  const own = run.selected.filter(({ project }) => gated.has(project));
  await withProgress(process.stdout, (progress) => run.goOn(own, progress));
  const color = paintsOutput();
  const verdicts = tasks.map((task) => ({ ...task, report: run.judgeProjects([task.project]).report }));
  const failing = verdicts.filter(({ report }) => isFailure(report.summary.status));

  // Nx hides what a passing task returns, and with it every warning and the reason for each skip.
  const passing = verdicts.filter((verdict) => !failing.includes(verdict)).map(({ project }) => project);
  const { report } = run.judgeProjects(passing);
  if (report.summary.total > 0 || report.findings.length > 0) {
    const closing = renderClosingLine(report, color, {
      subject: listSome(passing),
      path: reportPath(run.plan.config.report),
    });
    process.stdout.write(`${renderFindings(report, color)}${report.summary.total > 0 ? `${closing}\n` : ''}`);
  }
  for (const { id, project, report } of failing) {
    const terminalOutput = `${renderFindings(report, color)}${renderClosingLine(report, color, { subject: project })}\n`;
    finish(id, { success: false, terminalOutput });
  }
  for (const { id } of tasks.filter(({ project }) => passing.includes(project)))
    finish(id, { success: true, terminalOutput: '' });
};

export const gate = executorsFor(judgeGates);
