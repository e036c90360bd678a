import type { Report } from '@codedecay/core';

export function renderHtml(report: Report): string {
  return report.runId;
}
