import { groupBy, isFailure, listSome, unique, type Gap, type Report } from '@codedecay/core';
import colors from 'picocolors';
import { adviceOf, describeFault, diffLinesOf, faultsOf, gapsOf } from './gaps';
import {
  acceptedOf,
  fitted,
  missedThresholdsOf,
  cacheNoteOf,
  checkRows,
  oneLine,
  pinnedEditsOf,
  placeOf,
  scopeOf,
  tallyOf,
  verdictOf,
  visible,
  withoutLogCommands,
} from './wording';

const MOST_GAPS = 40;
const MOST_IN_RECAP = 12;
const MOST_FAULTS = 3;
const MOST_PINNED = 10;
const DETAIL_LINES = 20;

type Paint = ReturnType<typeof colors.createColors>;

export function wantsColor(stream: { isTTY?: boolean }, env = process.env): boolean {
  if (env['NO_COLOR']) return false;
  return env['FORCE_COLOR']
    ? !['0', 'false'].includes(env['FORCE_COLOR'])
    : stream.isTTY === true && env['TERM'] !== 'dumb';
}

/** Each missed threshold, the gaps by file with the worst first, and then why any check was skipped. */
export function renderFindings(report: Report, color: boolean): string {
  const paint = colors.createColors(color);
  const all = gapsOf(report);
  const shown = all.slice(0, MOST_GAPS);
  const groups = [...groupBy(shown, ({ file, project }) => file ?? `project ${project}`)].map(
    ([title, gaps]) => [
      paint.bold(paint.underline(oneLine(title))),
      ...gaps.flatMap((gap) => gapLines(gap, paint)),
      ...unique(gaps.filter(({ failing }) => failing).map(({ rerun }) => rerun)).map(
        (rerun) => `  ${paint.dim('Rerun:')} ${oneLine(rerun)}`,
      ),
    ],
  );
  const cut = all.length - shown.length;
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
  const missed = missedThresholdsOf(report).map((sentence) => paint.bold(oneLine(sentence)));
  const accepted = acceptedOf(report).map(
    ({ place, text }) => `${paint.dim('accepted')} ${oneLine(`${place}  ${text}`)}`,
  );
  const text = [
    missed,
    ...groups,
    cut > 0 ? [`${cut} more gaps are in the report.`] : [],
    accepted,
    pinned,
    skips,
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
  // GitHub's newer log commands act where a file's name starts one.
  return withoutLogCommands(text).replace(/^::/gm, './::');
}

/** What the last screen shows: the failing gaps, or with `withWarnings` all, one short line each, and what to do next. */
export function renderRecap(
  report: Report,
  color: boolean,
  { columns = 100, withWarnings = false } = {},
): string {
  const paint = colors.createColors(color);
  const gaps = gapsOf(report).filter(({ failing, trusted }) => failing || (withWarnings && trusted));
  const lines = gaps.slice(0, MOST_IN_RECAP).map((gap) => {
    const place = oneLine(placeOf(gap) || gap.project);
    const message = fitted(oneLine(gap.message), Math.max(30, columns - place.length - 4));
    return `${gap.failing ? paint.red('✖') : paint.yellow('▲')} ${paint.cyan(place)}  ${message}`;
  });
  const more = gaps.length > lines.length && `  and ${gaps.length - lines.length} more`;
  return withoutLogCommands(
    [...lines, more]
      .filter(Boolean)
      .map((line) => `${line}\n`)
      .join(''),
  );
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

function gapLines(gap: Gap, paint: Paint): string[] {
  const { failing, trusted, line = 0, excerpt = [], detail, artifacts = [] } = gap;
  const { shown, others } = faultsOf(gap);
  const advice = adviceOf(gap);
  const mark = failing ? paint.red('✖') : paint.yellow(trusted ? '▲' : '▲ untrusted');
  const width = String(line + excerpt.length).length;
  // Every quoted line starts with a bar, so that none can be taken for a command to the CI's log reader.
  const framed = (text: string, number = '') => `    ${paint.dim(`${number.padStart(width)} │`)} ${text}`;
  const [headline = '', ...more] = visible(gap.message).split('\n');
  const details = visible(detail ?? '')
    .split('\n')
    .filter((text) => text.trim() && !/^\s+at .*(node_modules|node:|<anonymous>\)$)/.test(text));
  const kept = gap.rule.endsWith('-test') ? details.slice(0, DETAIL_LINES) : details.slice(-DETAIL_LINES);

  return [
    `  ${mark} ${gap.file ? `${paint.cyan(oneLine(placeOf(gap)))}  ` : ''}${headline} ${paint.dim(oneLine(`[${gap.check}${gap.record ? ` ${gap.id}` : ''}]`))}`,
    ...more.map((text) => framed(text)),
    ...(shown?.diff ? [] : excerpt).map((text, at) =>
      framed(oneLine(text.replaceAll('\t', '  ')), String(line + at)),
    ),
    ...diffLinesOf(shown?.diff).map((text) =>
      framed((text.startsWith('+') ? paint.green : paint.red)(visible(text))),
    ),
    ...others.slice(0, MOST_FAULTS).map((fault) => framed(paint.dim(oneLine(describeFault(fault, gap))))),
    ...(others.length > MOST_FAULTS
      ? [framed(paint.dim(`The report has ${others.length - MOST_FAULTS} more.`))]
      : []),
    ...(advice ? [`    ${paint.bold('→')} ${oneLine(advice)}`] : []),
    ...kept.map((text) => framed(paint.dim(text))),
    ...artifacts.map((path) => framed(paint.dim(oneLine(`see ${path}`)))),
  ];
}
