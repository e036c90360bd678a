import {
  formatRange,
  isFailure,
  LINE_CLASSES,
  listSome,
  plural,
  toRanges,
  type Gap,
  type GapFault,
  type Report,
} from '@codedecay/core';
import { adviceOf, commandsOf, describeFault, diffLinesOf, faultsOf, gapsOf, nextStepOf } from './gaps';
import { renderAuditMarkdown } from './audit/text';
import { codeBlock, escapeMarkdown, inlineCode, markdownTable, proseMarkdown } from './markdown-text';
import {
  acceptedOf,
  missedThresholdsOf,
  cacheNoteOf,
  checkRows,
  formatDuration,
  pinnedEditsOf,
  placeOf,
  scopeOf,
  STATUS_WORDS,
  tallyOf,
  verdictOf,
} from './wording';

/** GitHub refuses a comment of more than 65,536 characters. */
const COMMENT_BYTES = 65_000;
const OPEN_GAPS = 5;
const MOST_MISSED = 10;
/** Kept free for the sections' own headings and the notes that state each cut. */
const RESERVED_BYTES = 2000;
const TABLE_ROWS = 25;

/** A reviewer is to see these without a click. */
const LOOSENINGS = ['accepted', 'loosened-config'];

interface Section {
  title: string;
  blocks: string[];
  folded: boolean;
  /** What joins the blocks, which are whole paragraphs unless they are a table's rows. */
  separator?: string;
}

/** The verdict first and details folded, within `maxBytes`. The worst gaps stay, and each cut is stated. */
export function renderMarkdown(report: Report, maxBytes = COMMENT_BYTES): string {
  if (report.audit) return renderAuditMarkdown(report, report.audit);
  const { status } = report.summary;
  const icon = isFailure(status) ? '❌' : status === 'passed' ? '✅' : '⏭️';
  const tally = tallyOf(report);
  const notRun = report.projects.filter((project) => project.status === 'not_run').map(({ name }) => name);
  const notes = [
    scopeOf(report),
    cacheNoteOf(report),
    notRun.length > 0 && `Not part of this run: ${listSome(notRun, 10)}.`,
  ];
  const head = [
    `## ${icon} ${verdictOf(report)}`,
    `**${escapeMarkdown(`${tally[0]?.toUpperCase()}${tally.slice(1)}`)}.**`,
    ...missedThresholdsOf(report).slice(0, MOST_MISSED).map(escapeMarkdown),
    ...[nextStepOf(report) ?? []].flat().map(proseMarkdown),
    escapeMarkdown(notes.filter(Boolean).join(' ')),
  ].join('\n\n');

  const sections = sectionsOf(report).filter(({ blocks }) => blocks.length > 0);
  let room = maxBytes - Buffer.byteLength(head) - RESERVED_BYTES;
  const rendered = sections.map(({ title, blocks, folded, separator = '\n\n' }, at) => {
    // Later sections keep a share, so that a flood of gaps cannot push out the table of checks.
    let share = at === sections.length - 1 ? room : room * 0.7;
    const count = blocks.findIndex((block) => (share -= Buffer.byteLength(block) + 2) < 0);
    const kept = count < 0 ? blocks : blocks.slice(0, count);
    room -= Buffer.byteLength(kept.join(separator));
    const cut =
      kept.length < blocks.length
        ? `\n\n_Cut to fit: ${blocks.length - kept.length} more are in \`report.json\`._`
        : '';
    const body = `${kept.join(separator)}${cut}`;
    return folded
      ? `<details>\n<summary>${title}</summary>\n\n${body}\n\n</details>`
      : `### ${title}\n\n${body}`;
  });
  return `${[head, ...rendered].join('\n\n')}\n`;
}

function sectionsOf(report: Report): Section[] {
  const gaps = gapsOf(report);
  const blocksOf = (isWanted: (gap: Gap) => boolean) => gaps.filter(isWanted).map((gap) => gapBlock(gap));
  const failing = blocksOf((gap) => gap.trusted && gap.failing);
  const forReviewer = blocksOf((gap) => gap.trusted && !gap.failing && LOOSENINGS.includes(gap.rule));
  const warnings = blocksOf((gap) => gap.trusted && !gap.failing && !LOOSENINGS.includes(gap.rule));
  const untrusted = blocksOf((gap) => !gap.trusted);
  const rest = failing.slice(OPEN_GAPS);

  const listed = ({ place, text }: { place: string; text: string }) =>
    `${inlineCode(place)} ${proseMarkdown(text)}`;
  const [pinned, accepted] = [pinnedEditsOf(report).map(listed), acceptedOf(report).map(listed)];
  const files = (report.change?.files ?? []).map((file) => [
    file.file,
    ...LINE_CLASSES.map((name) => listSome(toRanges(file[name]).map(formatRange), TABLE_ROWS)),
  ]);
  const checks = checkRows(report)
    .sort((a, b) => Number(isFailure(b.status)) - Number(isFailure(a.status)))
    .map((row) => [
      row.project,
      row.name,
      STATUS_WORDS[row.status],
      `${formatDuration(row.durationMs)}${row.cached ? ', cached' : ''}`,
      row.summary,
    ]);
  return [
    { title: 'Fix first', blocks: failing.slice(0, OPEN_GAPS), folded: false },
    { title: 'For the reviewer', blocks: forReviewer, folded: false },
    { title: `More to fix (${rest.length})`, blocks: rest, folded: true },
    {
      title: `Warnings (${warnings.length})`,
      blocks: warnings,
      folded: failing.length > 0 || warnings.length > OPEN_GAPS,
    },
    { title: `Accepted (${accepted.length})`, blocks: accepted, folded: true },
    { title: 'Untrusted: what the agent said, which is no proof', blocks: untrusted, folded: true },
    { title: `Edits that a test pins (${pinned.length})`, blocks: pinned, folded: true },
    tableSection('Changed lines', ['File', ...LINE_CLASSES], files),
    {
      ...tableSection('Checks', ['Project', 'Check', 'Status', 'Time', 'Summary'], checks),
      folded: report.summary.status !== 'skipped',
    },
  ];
}

function tableSection(title: string, header: string[], rows: string[][]): Section {
  const [names, rule, first, ...others] = markdownTable(header, rows).split('\n');
  return {
    title: `${title} (${rows.length})`,
    blocks: first ? [[names, rule, first].join('\n'), ...others] : [],
    folded: true,
    separator: '\n',
  };
}

/** With `isWhole`, nothing is folded and each fault has its diff, as an agent needs it. */
export function gapBlock(gap: Gap, { isWhole = false } = {}): string {
  const { line = 0, excerpt, tests, detail, artifacts } = gap;
  const { shown, others } = faultsOf(gap);
  const commands = commandsOf(gap);
  const diffBlock = (diff: GapFault['diff']) => diff && codeBlock(diffLinesOf(diff).join('\n'), 'diff');
  const folded = (title: string, body: string) =>
    isWhole ? body : `<details>\n<summary>${title}</summary>\n\n${body}\n\n</details>`;
  const more = others.flatMap((fault) =>
    [proseMarkdown(describeFault(fault, gap)), (isWhole && diffBlock(fault.diff)) || []].flat(),
  );
  return [
    `**${inlineCode(placeOf(gap) || gap.project)}** ${proseMarkdown(gap.message)}`,
    diffBlock(shown?.diff) ??
      (excerpt && codeBlock(excerpt.map((text, at) => `${line + at} | ${text}`).join('\n'))),
    more.length > 0 &&
      folded(`${plural(others.length, 'more fault')} that no test notices`, more.join('\n\n')),
    proseMarkdown(adviceOf(gap)),
    tests?.length && `Tests that ran it: ${escapeMarkdown(listSome(tests))}`,
    commands.length > 0 &&
      folded(
        'Check it by hand',
        `Write the fault into the file, and run:\n\n${codeBlock(commands.join('\n'), 'sh')}`,
      ),
    detail && folded('Output', codeBlock(detail)),
    artifacts?.length && `Artifacts: ${artifacts.map(inlineCode).join(', ')}`,
    !isWhole &&
      [gap.record && `Gap ${inlineCode(gap.id)}.`, gap.failing && `Rerun: ${inlineCode(gap.rerun)}`]
        .filter(Boolean)
        .join(' '),
  ]
    .filter(Boolean)
    .join('\n\n');
}
