import { join } from 'node:path';
import { lazy, listSome, readText, SEVERITIES, unique, WORKSPACE_PROJECT } from '@codedecay/core';
import type { Gap, Report } from '@codedecay/core';
import { pageOf } from './page';
import { gapsOf } from '../gaps';
import { acceptedOf, checkRows, pinnedEditsOf, verdictOf } from '../wording';
import { checksTable, idleRows } from './checks-table';
import { diffView } from './diff';
import { gapLinesOf, linker, type GapLines } from './gap-lines';
import { gapList, prose } from './gap-list';
import { projectGraph } from './graph';
import { lineNotes } from './line-notes';
import { byName, html, Markup } from './markup';
import { otherFiles } from './other-files';
import { overview } from './overview';
import { labelOf, projectFinder, projectNames, type ProjectOf } from './projects';

const script = lazy(() => readText(join(import.meta.dirname, 'page.inside.js')));

/** It reads whole without its script, which only filters and navigates. */
export function renderHtml(report: Report): string {
  const gaps = gapsOf(report);
  const [trusted, untrusted] = [gaps.filter((gap) => gap.trusted), gaps.filter((gap) => !gap.trusted)];
  const gapLines = gapLinesOf(report, trusted);
  const [linkOf, projectOf, projects] = [linker(gapLines), projectFinder(report), projectNames(report)];
  const pinned = pinnedEditsOf(report).map((edit) => ({ ...edit, project: projectOf(edit.file) }));
  const list = (entries: { project: string; place: string; text: string }[]) =>
    entries.length > 0 &&
    html`<ul class="card plain">${entries.map(({ project, place, text }) => html`<li data-project="${project}"><span class="place">${labelOf(place)}</span> ${prose(text)}</li>`)}</ul>`;

  const sections = [
    {
      id: 'findings',
      title: 'Gaps',
      body:
        trusted.length > 0 &&
        html`<p id="count" class="quiet" role="status"></p><div id="list">${gapList(trusted, linkOf)}</div><button id="more" type="button" hidden>Show more</button>`,
    },
    { id: 'change', title: 'The change', body: changeView(report, gapLines, projectOf) },
    { id: 'accepted', title: 'Accepted', body: list(acceptedOf(report)) },
    { id: 'pinned', title: 'Pinned edits', body: list(pinned) },
    {
      id: 'untrusted',
      title: 'Untrusted',
      body:
        untrusted.length > 0 &&
        html`<div class="untrusted"><p>An agent said this. It is no proof, and nothing in it was run.</p>${gapList(untrusted, linkOf)}</div>`,
    },
    { id: 'projects', title: 'Projects', body: projectsView(report) },
  ].filter(({ body }) => body);
  const body = html`<p id="notice" class="card" role="alert" hidden></p>${overview(report, trusted, projects, linkOf)}
    <nav><div>${sections.map(({ id, title }) => html`<a href="#${id}">${title}</a>`)}</div>${filters(trusted, projects)}</nav>
    ${sections.map(({ id, title, body }) => html`<section id="${id}"><h2>${title}</h2>${body}</section>`)}`;
  return pageOf(report, { title: verdictOf(report), script: script(), body });
}

function changeView({ change }: Report, gapLines: GapLines, projectOf: ProjectOf): Markup | false {
  const others = change !== undefined && otherFiles(change, projectOf);
  return change?.files.length
    ? html`${diffView(change.files, lineNotes(change, gapLines))}${others}`
    : others;
}

function projectsView(report: Report): Markup | false {
  const rows = [...checkRows(report), ...idleRows(report)];
  const projects = report.projects
    .filter(({ name }) => name !== WORKSPACE_PROJECT)
    .sort((a, b) => byName(a.name, b.name));
  const inRun = projects.filter(({ status }) => status !== 'not_run');
  const notRun = projects.filter(({ status }) => status === 'not_run').map(({ name }) => name);
  return (
    rows.length + notRun.length > 0 &&
    html`${inRun.length > 1 && projectGraph(inRun)}${rows.length > 0 && checksTable(rows, report.findings)}${notRun.length > 0 && html`<p class="quiet" data-project="">Not part of this run: ${listSome(notRun, 200)}.</p>`}`
  );
}

/** Only the checks and severities that some gap has are offered. */
function filters(gaps: Gap[], projects: string[]): Markup {
  const select = (name: string, label: string, all: string, values: string[]) =>
    html`<select name="${name}" aria-label="${label}"><option value="">${all}</option>${values.map((value) => html`<option value="${value}">${labelOf(value)}</option>`)}</select>`;
  const valuesOf = (key: 'check' | 'severity') => unique(gaps.map((gap) => gap[key])).sort(byName);
  return html`<form id="filters" role="search" autocomplete="off" ${gaps.length === 0 && projects.length < 2 && html`hidden`}>
    ${select('project', 'Project', 'All projects', projects)}
    ${select('check', 'Check', 'All checks', valuesOf('check'))}
    ${select('severity', 'Severity', 'All severities', SEVERITIES.filter((one) => valuesOf('severity').includes(one)).reverse())}
    <input name="text" type="search" placeholder="Search gaps" aria-label="Search gaps">
    <span class="quiet keys"><kbd>j</kbd> <kbd>k</kbd> step · <kbd>Enter</kbd> opens, or leaves the search · <kbd>/</kbd> searches</span>
  </form>`;
}
