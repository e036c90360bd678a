import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { listSome, type Config, type Report } from '@codedecay/core';
import {
  fileOf,
  gapsOf,
  nextStepOf,
  oneLine,
  openRun,
  proseParts,
  publishToGithub,
  renderAuditSummary,
  renderClosingLine,
  renderFindings,
  renderRecap,
  renderRunNotes,
} from '@codedecay/report';
import type { Workspace } from '../workspace/workspace';
import { archiveRun, LATEST_FOLDER } from './archive';
import { holdingCheckout } from './checkout-lock';
import { assertOneRun, mergeReports } from './merge-reports';
import { judgeShards } from './shards';

/** The report that people are sent to. */
export function reportPath({ formats }: Config['report']): string {
  return `${LATEST_FOLDER}/${fileOf((['html', 'markdown'] as const).find((format) => formats.includes(format)) ?? 'json')}`;
}

/** What a host prints when a run has ended: the findings, anything for the CI, and the verdict last. */
export function closingText(report: Report, settings: Config['report'], color: boolean): string {
  if (report.audit) return `${renderAuditSummary(report, color)}\nReport: ${reportPath(settings)}\n`;
  const findings = renderFindings(report, color);
  return `${findings && `${findings}\n`}${publishToGithub(report)}${renderRunNotes(report)}\n${recapText(report, color)}${renderClosingLine(report, color, { path: reportPath(settings) })}\n`;
}

export function recapText(report: Report, color: boolean): string {
  // What stopped a run or a tool has been told in full, and is no place in the code to go to.
  if (!gapsOf(report).some(({ failing, file }) => failing && file)) return '';
  const next = nextStepOf(report);
  const recap = renderRecap(report, color, { columns: process.stderr.columns });
  return next ? `\n${recap}\n${oneLine(proseParts(next).join(''))}\n` : '';
}

/** Merges run folders, or takes the last run, and writes the result in the config's formats. */
export function reportOnRuns(
  { root, config }: Workspace,
  folders: string[],
  log: (message: string) => void,
): Promise<Report> {
  return holdingCheckout(root, randomUUID(), { log }, async () => {
    const runs = (folders.length > 0 ? folders : [LATEST_FOLDER]).map((folder) =>
      openRun(resolve(root, folder)),
    );
    if (runs.length > 1) log(`Merging ${listSome(folders)}.`);
    assertOneRun(runs.map(({ report }) => report));
    const merged = judgeShards(runs, root) ?? mergeReports(runs);
    archiveRun(root, merged, config.report);
    return merged.report;
  });
}
