import { createHash } from 'node:crypto';
import { compareText, listSome, SEVERITIES, unique, WORKSPACE_PROJECT, type Report } from '@codedecay/core';
import { checkRows, pinnedEditsOf, verdictOf } from '../wording';
import { checksTable } from './checks-table';
import { diffView } from './diff';
import { findingList, linker } from './findings';
import { projectGraph } from './graph';
import { html, lineId, Markup } from './markup';
import { overview } from './overview';
import { SCRIPT } from './script';
import { STYLE } from './style';

/** The browser itself refuses any request, and any script but ours. */
const POLICY = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${createHash('sha256').update(SCRIPT).digest('base64')}'`;

/** One file that loads nothing. It reads whole without its script, which only filters and navigates. */
export function renderHtml(report: Report): string {
  const { change, findings, projects, version, generatedAt, runId } = report;
  const files = change?.files ?? [];
  const linkOf = linker(
    new Set(files.flatMap(({ file, diff }) => diff.map(({ line = 0 }) => lineId(file, line)))),
  );
  const [trusted, untrusted] = [
    findings.filter((finding) => finding.trusted),
    findings.filter((finding) => !finding.trusted),
  ];
  const [rows, pinned] = [checkRows(report), pinnedEditsOf(report)];
  const inRun = projects.filter(
    ({ name, status }) =>
      status !== 'not_run' && (name !== WORKSPACE_PROJECT || rows.some(({ project }) => project === name)),
  );
  const notRun = projects
    .filter(({ name, status }) => status === 'not_run' && name !== WORKSPACE_PROJECT)
    .map(({ name }) => name);

  const sections = [
    files.length > 0 && { id: 'change', title: 'The change', body: diffView(files, findings) },
    trusted.length > 0 && {
      id: 'findings',
      title: 'Findings',
      body: html`<p id="count" class="quiet" role="status"></p><div id="list">${findingList(trusted, linkOf)}</div><button id="more" type="button" hidden>Show more</button>`,
    },
    pinned.length > 0 && {
      id: 'pinned',
      title: 'Pinned edits',
      body: html`<ul>${pinned.map(({ place, text }) => html`<li><code>${place}</code> ${text}</li>`)}</ul>`,
    },
    untrusted.length > 0 && {
      id: 'untrusted',
      title: 'Untrusted',
      body: html`<div class="untrusted"><p>An agent said this. It is no proof, and nothing in it was run.</p>${findingList(untrusted, linkOf)}</div>`,
    },
    projects.length > 0 && {
      id: 'projects',
      title: 'Projects',
      body: html`${inRun.length > 1 && projectGraph(inRun)}${rows.length > 0 && checksTable(rows)}${notRun.length > 0 && html`<p class="quiet">Not part of this run: ${listSome(notRun, 200)}.</p>`}`,
    },
  ].filter((section) => section !== false);

  return html`<!doctype html><html lang="en"><head>
    <meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <title>${verdictOf(report)}</title><link rel="icon" href="data:,"><style>${new Markup(STYLE)}</style>
    </head><body><main>
    ${overview(report, linkOf)}
    <nav><div>${sections.map(({ id, title }) => html`<a href="#${id}">${title}</a>`)}</div>${filters(report)}</nav>
    ${sections.map(({ id, title, body }) => html`<section id="${id}"><h2>${title}</h2>${body}</section>`)}
    <footer class="quiet">CodeDecay ${version} · ${generatedAt} · run ${runId} · Keys: <kbd>j</kbd> and <kbd>k</kbd> step through findings, <kbd>/</kbd> searches.</footer>
    </main><script>${new Markup(SCRIPT)}</script></body></html>`.source;
}

function filters({ findings, projects }: Report): Markup {
  const select = (name: string, label: string, all: string, values: string[]) =>
    html`<select name="${name}" aria-label="${label}"><option value="">${all}</option>${values.map((value) => html`<option value="${value}">${value}</option>`)}</select>`;
  const names = unique([
    ...projects.filter(({ status }) => status !== 'not_run').map(({ name }) => name),
    ...findings.map(({ project }) => project),
  ]);
  return html`<form id="filters" role="search">
    ${select('project', 'Project', 'All projects', names.sort(compareText))}
    ${select('check', 'Check', 'All checks', unique(findings.map(({ check }) => check)).sort(compareText))}
    ${select('severity', 'Severity', 'All severities', SEVERITIES.toReversed())}
    <input name="text" type="search" placeholder="Search findings" aria-label="Search findings">
  </form>`;
}
