import { keepStart, plural, type Audit, type Report } from '@codedecay/core';
import colors from 'picocolors';
import { escapeMarkdown, markdownTable } from '../markdown-text';
import { fitted, oneLine, withoutLogCommands } from '../wording';
import {
  breakageOf,
  FILE_COLUMNS,
  fileRow,
  filesToFix,
  GROUP_COLUMNS,
  groupRow,
  groupsOf,
  headlineOf,
  notesOf,
} from './tally';

const ON_SCREEN = { groups: 5, breakage: 3, name: 50, columns: 100 };
const IN_MARKDOWN = 50;

function tablesOf(audit: Audit, most: number): string[][][] {
  const hasOwners = audit.files.some(({ owners }) => owners.length > 0);
  const files = [FILE_COLUMNS, ...filesToFix(audit).map(fileRow)].map((row) =>
    row.slice(0, hasOwners ? undefined : -1),
  );
  const groups = (['project', 'owner'] as const).map((by) => [
    [by === 'project' ? 'Project' : 'Owner', ...GROUP_COLUMNS],
    ...groupsOf(audit, by).slice(0, most).map(groupRow),
  ]);
  // One project, or nobody as the only owner, would repeat the headline.
  return [...(files.length > 1 ? [files] : []), ...groups.filter(({ length }) => length > 2)];
}

/** No row wraps: a long name keeps its end, and the owners are cut. */
function aligned(given: string[][]): string[] {
  const endOf = (name: string) =>
    name.length > ON_SCREEN.name ? `…${name.slice(1 - ON_SCREEN.name)}` : name;
  const rows = given.map(([name = '', ...rest]) => [endOf(oneLine(name)), ...rest.map(oneLine)]);
  const widthOf = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  // No line starts with the user's text, which a CI's log reader could take for a command.
  const lineOf = (row: string[]) => `│ ${row.map((cell, column) => cell.padEnd(widthOf(column))).join('  ')}`;
  return rows.map((row) => fitted(lineOf(row).trimEnd(), ON_SCREEN.columns));
}

/** One screen. */
export function renderAuditSummary(report: Report, color: boolean): string {
  const { audit } = report;
  const paint = colors.createColors(color);
  const painted = (rows: string[][]) => aligned(rows).map((line, at) => (at === 0 ? paint.dim(line) : line));
  const breakage = breakageOf(report);
  const partial = `This audit is not whole: ${plural(breakage.length, 'check')} did not finish.`;
  const blocks = [
    breakage.length > 0 ? [paint.red(partial)] : [],
    audit ? [paint.bold(`${headlineOf(audit)}.`), ...notesOf(audit)] : [],
    ...(audit ? tablesOf(audit, ON_SCREEN.groups) : []).map(painted),
    breakage.slice(0, ON_SCREEN.breakage).map((text) => paint.red(`✖ ${keepStart(oneLine(text), 200)}`)),
  ];
  return withoutLogCommands(
    blocks
      .filter(({ length }) => length > 0)
      .map((lines) => `${lines.join('\n')}\n`)
      .join('\n'),
  );
}

export function renderAuditMarkdown(report: Report, audit: Audit): string {
  const blocks = [
    `## ${headlineOf(audit)}`,
    escapeMarkdown(notesOf(audit).join(' ')),
    ...breakageOf(report)
      .slice(0, IN_MARKDOWN)
      .map((text) => `❌ ${escapeMarkdown(keepStart(text, 400))}`),
    ...tablesOf(audit, IN_MARKDOWN).map(([header = [], ...rows]) => markdownTable(header, rows)),
  ];
  return `${blocks.join('\n\n')}\n`;
}
