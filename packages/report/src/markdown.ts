import {
  formatRange,
  isFailure,
  LINE_CLASSES,
  listSome,
  toRanges,
  type Finding,
  type Report,
} from '@codedecay/core';
import { codeBlock, escapeMarkdown, inlineCode, markdownTable } from './markdown-text';
import {
  cacheNoteOf,
  checkRows,
  diffLinesOf,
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
const OPEN_FINDINGS = 5;
/** Kept free for the sections' own headings and the notes that state each cut. */
const RESERVED_BYTES = 2000;
const TABLE_ROWS = 25;

interface Section {
  title: string;
  blocks: string[];
  folded: boolean;
  /** What joins the blocks, which are whole paragraphs unless they are a table's rows. */
  separator?: string;
}

/** The verdict first and details folded, within `maxBytes`. The worst findings stay, and each cut is stated. */
export function renderMarkdown(report: Report, maxBytes = COMMENT_BYTES): string {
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
    escapeMarkdown(notes.filter(Boolean).join(' ')),
  ].join('\n\n');

  const sections = sectionsOf(report).filter(({ blocks }) => blocks.length > 0);
  let room = maxBytes - Buffer.byteLength(head) - RESERVED_BYTES;
  const rendered = sections.map(({ title, blocks, folded, separator = '\n\n' }, at) => {
    // Later sections keep a share, so that a flood of findings cannot push out the table of checks.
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
  const trusted = report.findings.filter((finding) => finding.trusted);
  const failing = trusted.filter((finding) => finding.failing).map(findingBlock);
  const warnings = trusted.filter((finding) => !finding.failing).map(findingBlock);
  const untrusted = report.findings.filter((finding) => !finding.trusted).map(findingBlock);
  const rest = failing.slice(OPEN_FINDINGS);

  const pinned = pinnedEditsOf(report).map(
    ({ place, text }) => `${inlineCode(place)} ${escapeMarkdown(text)}`,
  );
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
    { title: 'Fix first', blocks: failing.slice(0, OPEN_FINDINGS), folded: false },
    { title: `More to fix (${rest.length})`, blocks: rest, folded: true },
    { title: `Warnings (${warnings.length})`, blocks: warnings, folded: true },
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

export function findingBlock(finding: Finding): string {
  const { line = 0, excerpt, diff, tests, detail, artifacts } = finding;
  return [
    `**${inlineCode(placeOf(finding) || finding.project)}** ${escapeMarkdown(`${finding.message} (${finding.check})`)}`,
    diff
      ? codeBlock(diffLinesOf(diff).join('\n'), 'diff')
      : excerpt && codeBlock(excerpt.map((text, at) => `${line + at} | ${text}`).join('\n')),
    tests?.length && `Tests that ran it: ${escapeMarkdown(listSome(tests))}`,
    detail && `<details>\n<summary>Output</summary>\n\n${codeBlock(detail)}\n\n</details>`,
    artifacts?.length && `Artifacts: ${artifacts.map(inlineCode).join(', ')}`,
    finding.failing && `Rerun: ${inlineCode(finding.rerun)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
