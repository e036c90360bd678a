import { appendFileSync, statSync } from 'node:fs';
import type { Gap, Report } from '@codedecay/core';
import { describe, gapsOf } from './gaps';
import { renderMarkdown } from './markdown';
import { repositoryPath, visible } from './wording';

/** GitHub drops a step's whole summary above 1 MiB, and shows ten errors and ten warnings of a step. */
const SUMMARY_BYTES = 1_000_000;
const MOST_ANNOTATIONS = 10;

/** Under GitHub Actions, adds the step summary and returns the annotations to print. Elsewhere, nothing. */
export function publishToGithub(report: Report, env = process.env): string {
  if (env['GITHUB_ACTIONS'] !== 'true') return '';
  const summary = env['GITHUB_STEP_SUMMARY'];
  if (summary) {
    const room = SUMMARY_BYTES - (statSync(summary, { throwIfNoEntry: false })?.size ?? 0);
    appendFileSync(summary, renderMarkdown(report, room));
  }
  return renderAnnotations(report);
}

export function renderAnnotations(report: Report): string {
  const gaps = gapsOf(report);
  const lines = (['error', 'warning'] as const).flatMap((level) =>
    gaps
      .filter(({ failing }) => failing === (level === 'error'))
      .slice(0, MOST_ANNOTATIONS)
      .map((gap) => annotation(level, gap, report)),
  );
  const cut = gaps.length - lines.length;
  if (cut > 0)
    lines.push(`::notice title=CodeDecay::${cut} more gaps are in the step summary and the report.`);
  return lines.map((line) => `${line}\n`).join('');
}

function annotation(level: string, gap: Gap, report: Report): string {
  const { file, line, endLine, check, rule } = gap;
  const properties = Object.entries({
    file: file && repositoryPath(report, gap),
    line,
    endLine: line && endLine,
    title: `CodeDecay ${check}/${rule}`,
  })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${encode(String(value), /[%\n:,]/g)}`);
  return `::${level} ${properties.join(',')}::${encode(describe(gap), /[%\n]/g)}`;
}

function encode(text: string, special: RegExp): string {
  return visible(text).replace(special, encodeURIComponent);
}
