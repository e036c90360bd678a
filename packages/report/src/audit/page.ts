import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import {
  groupBy,
  isFailure,
  lazy,
  LINE_CLASSES,
  plural,
  readText,
  type Audit,
  type Gap,
  type Report,
} from '@codedecay/core';
import { gapsOf } from '../gaps';
import { SIGNS } from '../html/diff';
import { gapBody, prose, testList } from '../html/gap-list';
import { html, Markup } from '../html/markup';
import { pageOf } from '../html/page';
import { labelOf } from '../html/projects';
import { formatDuration, visible } from '../wording';
import { codeMap, linkTo, trendChart } from './charts';
import {
  breakageOf,
  brokenProjectsOf,
  FILE_COLUMNS,
  fileRow,
  filesToFix,
  GROUP_COLUMNS,
  groupRow,
  groupsOf,
  headlineOf,
  notesOf,
  ownersOf,
} from './tally';

const script = lazy(() => readText(join(import.meta.dirname, 'audit.inside.js')));
const MOST_IDLE = 200;

const STYLE = `
.tone-0 { --tone: #e5575f; } .tone-1 { --tone: #f08c4f; } .tone-2 { --tone: #f3c95c; } .tone-3 { --tone: #a9d48a; } .tone-4 { --tone: #56b583; } .tone-none { --tone: #aab2bd; }
svg { display: block; width: 100%; font-size: 12px; }
.map rect { fill: var(--tone); } .map a:hover rect { stroke: var(--text); stroke-width: 2; }
.map text { fill: #14181e; pointer-events: none; } .map .group { fill: var(--text); font-weight: 600; }
.tones span { margin-left: 10px; white-space: nowrap; } .tones i { display: inline-block; width: 10px; height: 10px; border-radius: 2px; background: var(--tone); }
.trend text { fill: var(--quiet); } .trend .rule { stroke: var(--rule); } .trend circle { fill: var(--blue); } .trend polyline { fill: none; stroke: var(--blue); stroke-width: 2; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)); gap: 0 20px; }
.pair .scroll { max-height: 420px; }
`;

/** The overview reads whole without its script. That draws one file's source at a time, so that thousands cost nothing. */
export function renderAuditPage(report: Report, audit: Audit): string {
  const { summary, scope, generatedAt } = report;
  const table = (columns: string[], rows: [link: string, cells: string[]][]) =>
    html`<div class="scroll"><table class="checks"><thead><tr>${columns.map((name) => html`<th>${name}</th>`)}</tr></thead><tbody>${rows.map(
      ([link, [first, ...rest]]) =>
        html`<tr><th><a class="place" href="${link}">${first}</a></th>${rest.map((cell, at) => html`<td data-label="${columns[at + 1]}">${cell}</td>`)}</tr>`,
    )}</tbody></table></div>`;
  const groups = (by: 'project' | 'owner', title: string) =>
    html`<div><h2>By ${by}</h2>${table(
      [title, ...GROUP_COLUMNS],
      groupsOf(audit, by).map(([name, files]) => [linkTo(by, name), groupRow([labelOf(name), files])]),
    )}</div>`;
  const idle = report.findings.filter(({ rule }) => rule === 'idle-test');
  const first = filesToFix(audit);

  const body = html`<div id="overview">
    <h1>${headlineOf(audit)}</h1><p>${notesOf(audit).join(' ')}</p>
    <p class="quiet">Audit of ${scope.head?.slice(0, 7) ?? 'the workspace'} on ${generatedAt.slice(0, 10)}${report.shard && `, shard ${report.shard.index} of ${report.shard.count}`}. It took ${formatDuration(summary.durationMs)}. A line is open if it is weak, uncovered or unmeasured.</p>
    ${isFailure(summary.status) && html`<div class="card" role="alert"><p class="missed">This audit is not whole.</p>${breakageOf(report).map((text) => html`<p>${text}</p>`)}</div>`}
    <section class="card">${codeMap(audit, brokenProjectsOf(report))}</section>
    ${
      first.length > 0 &&
      html`<h2>Fix first</h2>${table(
        FILE_COLUMNS,
        first.map((file) => [linkTo('file', file.file), fileRow(file)]),
      )}`
    }
    <h2>Trend</h2><section class="card">${trendChart(audit.history)}</section>
    <div class="pair">${groups('project', 'Project')}${groups('owner', 'Owner')}</div>
    ${idle.length > 0 && html`<h2>Tests that notice nothing</h2><ul class="card plain">${idle.slice(0, MOST_IDLE).map(({ file, line, message }) => html`<li><span class="place">${file}${line && `:${line}`}</span> ${prose(message)}</li>`)}${idle.length > MOST_IDLE && html`<li class="quiet">report.json has ${plural(idle.length - MOST_IDLE, 'more test')}.</li>`}</ul>`}
    </div><div id="view" hidden></div><script id="data" type="application/json">${new Markup(dataOf(report, audit))}</script>`;
  return pageOf(report, { title: 'CodeDecay audit', style: STYLE, script: script(), body });
}

function dataOf(report: Report, { files }: Audit): string {
  const gapsIn = groupBy(gapsOf(report), ({ file }) => file);
  const noteOf = (gap: Gap) => html`<p>${prose(gap.message)}</p>${gapBody(gap)}${testList(gap)}`.source;
  const data: AuditData = {
    columns: FILE_COLUMNS,
    signs: SIGNS,
    files: files.map((file) => ({
      file: file.file,
      project: [file.project],
      owner: ownersOf(file),
      row: fileRow(file).map(visible),
      packed: pack({
        source: visible(file.source),
        classes: Object.fromEntries(LINE_CLASSES.map((name) => [name, file[name]])),
        notes: (gapsIn.get(file.file) ?? []).map((gap) => [gap.line ?? 1, noteOf(gap)]),
      }),
    })),
  };
  return JSON.stringify(data).replaceAll('<', '\\u003c');
}

/** Unpacked, the gaps of thousands of files are over 100 MB, which a browser takes seconds to read. */
function pack(source: AuditedSource): string {
  return deflateSync(JSON.stringify(source)).toString('base64');
}

/** What the page's script is given. */
export interface AuditData {
  columns: string[];
  signs: Record<string, string>;
  files: { file: string; project: string[]; owner: string[]; row: string[]; packed: string }[];
}

/** Only `notes` hold markup. */
export interface AuditedSource {
  source: string;
  classes: Record<string, number[]>;
  notes: [line: number, markup: string][];
}
