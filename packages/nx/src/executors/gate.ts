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
  const projects = tasks.map(({ project }) => project);
  // Most often all pass, and one verdict then serves them all.
  const whole = run.judgeProjects(projects).report;
  const failing = (isFailure(whole.summary.status) ? tasks : [])
    .map((task) => ({ ...task, report: run.judgeProjects([task.project]).report }))
    .filter(({ report }) => isFailure(report.summary.status));

  // Nx hides what a passing task returns, and with it every warning and the reason for each skip.
  const passing = projects.filter((name) => !failing.some(({ project }) => project === name));
  const report = failing.length > 0 ? run.judgeProjects(passing).report : whole;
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
