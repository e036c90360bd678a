import { formatJson, type Report, type ReportFormat } from '@codedecay/core';
import { renderAuditPage } from './audit/page';
import { renderCobertura } from './cobertura';
import { renderGitlab } from './gitlab';
import { renderHtml } from './html/render';
import { renderJunit } from './junit';
import { renderMarkdown } from './markdown';
import { renderSarif } from './sarif';

/** A report, with what is too large to be in it: the coverage of every file, and every mutant. */
export interface Reported {
  report: Report;
  lcov(): string;
  mutation(): string;
}

const WRITERS: Record<ReportFormat, { file: string; render(reported: Reported): string }> = {
  json: { file: 'report.json', render: ({ report }) => formatJson(report) },
  markdown: { file: 'report.md', render: ({ report }) => renderMarkdown(report) },
  html: {
    file: 'report.html',
    render: ({ report }) => (report.audit ? renderAuditPage(report, report.audit) : renderHtml(report)),
  },
  sarif: { file: 'report.sarif', render: ({ report }) => renderSarif(report) },
  junit: { file: 'junit.xml', render: ({ report }) => renderJunit(report) },
  lcov: { file: 'lcov.info', render: ({ lcov }) => lcov() },
  mutation: { file: 'mutation.json', render: ({ mutation }) => mutation() },
  gitlab: { file: 'gl-code-quality.json', render: ({ report }) => renderGitlab(report) },
  cobertura: { file: 'cobertura.xml', render: ({ report, lcov }) => renderCobertura(lcov(), report) },
};

export function fileOf(format: ReportFormat): string {
  return WRITERS[format].file;
}

/** File names with their content. An empty `lcov.info` would read as "nothing is covered", so it is left out. */
export function renderFiles(reported: Reported, formats: ReportFormat[]): [name: string, content: string][] {
  return formats
    .map((format): [string, string] => [fileOf(format), WRITERS[format].render(reported)])
    .filter(([, content]) => content);
}
