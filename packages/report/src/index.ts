import { formatJson, type FileCoverage, type Report, type ReportFormat } from '@codedecay/core';

export interface Verdict {
  report: Report;
  coverage: Map<string, FileCoverage>;
}
export function renderFiles({ report }: Verdict, formats: ReportFormat[]): [string, string][] {
  return formats.filter((format) => format === 'json').map(() => ['report.json', formatJson(report)]);
}
