import { groupBy, isFailure, listSome, unique, type Finding, type Report } from '@codedecay/core';
import colors from 'picocolors';
import {
  cacheNoteOf,
  checkRows,
  diffLinesOf,
  oneLine,
  pinnedEditsOf,
  placeOf,
  scopeOf,
  tallyOf,
  verdictOf,
  visible,
} from './wording';

const MOST_FINDINGS = 40;
const MOST_PINNED = 10;
const DETAIL_LINES = 20;

type Paint = ReturnType<typeof colors.createColors>;

export function wantsColor(stream: { isTTY?: boolean }, env = process.env): boolean {
  if (env['NO_COLOR']) return false;
  return env['FORCE_COLOR']
    ? !['0', 'false'].includes(env['FORCE_COLOR'])
    : stream.isTTY === true && env['TERM'] !== 'dumb';
}

/** The findings grouped by file, worst first, and then why any check was skipped. */
export function renderFindings(report: Report, color: boolean): string {
  const paint = colors.createColors(color);
  const shown = report.findings.slice(0, MOST_FINDINGS);
  const groups = [...groupBy(shown, ({ file, project }) => file ?? `project ${project}`)].map(
    ([title, findings]) => [
      paint.bold(paint.underline(oneLine(title))),
      ...findings.flatMap((finding) => findingLines(finding, paint)),
      ...unique(findings.filter(({ failing }) => failing).map(({ rerun }) => rerun)).map(
        (rerun) => `  ${paint.dim('Rerun:')} ${oneLine(rerun)}`,
      ),
    ],
  );
  const cut = report.findings.length - shown.length;
  const skips = [
    ...groupBy(
      checkRows(report).filter(({ status }) => status === 'skipped'),
      ({ summary }) => summary,
    ),
  ].map(
    ([reason, rows]) =>
      `${paint.yellow('skipped')} ${oneLine(`${listSome(unique(rows.map(({ project, check }) => `${project}:${check}`)))}: ${reason}`)}`,
  );
  const pinned = pinnedEditsOf(report)
    .slice(0, MOST_PINNED)
    .map(({ place, text }) => `${paint.green('✔')} ${oneLine(`${place}  ${text}`)}`);
  const text = [...groups, cut > 0 ? [`${cut} more findings are in the report.`] : [], pinned, skips]
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
  // GitHub's older log commands act anywhere in a line, and its newer ones where a file's name starts one.
  return text.replaceAll('##[', '## [').replace(/^::/gm, './::');
}

export function renderRunNotes(report: Report): string {
  return [oneLine(scopeOf(report)), cacheNoteOf(report)].filter(Boolean).join(' ');
}

/** The one line that gives the verdict, and where the report is. */
export function renderClosingLine(
  report: Report,
  color: boolean,
  { path, subject }: { path?: string; subject?: string } = {},
): string {
  const paint = colors.createColors(color);
  const { status } = report.summary;
  const tint = isFailure(status) ? paint.red : status === 'passed' ? paint.green : paint.yellow;
  const verdict = paint.bold(tint(`${verdictOf(report)}${subject ? ` for ${oneLine(subject)}` : ''}`));
  return `${verdict} (${tallyOf(report)}).${path ? ` Report: ${path}` : ''}`;
}

function findingLines(finding: Finding, paint: Paint): string[] {
  const { failing, trusted, line = 0, excerpt = [], diff, tests, detail, artifacts = [] } = finding;
  const mark = failing ? paint.red('✖') : paint.yellow(trusted ? '▲' : '▲ untrusted');
  const width = String(line + excerpt.length).length;
  // Every quoted line starts with a bar, so that none can be taken for a command to the CI's log reader.
  const framed = (text: string, number = '') => `    ${paint.dim(`${number.padStart(width)} │`)} ${text}`;
  const [headline = '', ...more] = visible(finding.message).split('\n');
  const details = visible(detail ?? '')
    .split('\n')
    .filter((text) => text.trim() && !/^\s+at .*(node_modules|node:|<anonymous>\)$)/.test(text));
  const kept = finding.rule.endsWith('-test') ? details.slice(0, DETAIL_LINES) : details.slice(-DETAIL_LINES);

  return [
    `  ${mark} ${finding.file ? `${paint.cyan(oneLine(placeOf(finding)))}  ` : ''}${headline} ${paint.dim(oneLine(`[${finding.check}]`))}`,
    ...more.map((text) => framed(text)),
    ...excerpt.map((text, at) => framed(oneLine(text.replaceAll('\t', '  ')), String(line + at))),
    ...(diff
      ? diffLinesOf(diff).map((text) =>
          framed((text.startsWith('+') ? paint.green : paint.red)(visible(text))),
        )
      : []),
    ...(tests?.length ? [framed(paint.dim(oneLine(`ran in: ${listSome(tests)}`)))] : []),
    ...kept.map((text) => framed(paint.dim(text))),
    ...artifacts.map((path) => framed(paint.dim(oneLine(`see ${path}`)))),
  ];
}
