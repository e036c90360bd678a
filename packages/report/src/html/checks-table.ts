import { groupBy, isFailure, overallStatus, sum, unique } from '@codedecay/core';
import { formatDuration, STATUS_WORDS, type CheckRow } from '../wording';
import { byName, html, type Markup } from './markup';

const SIGNS = { passed: '✓', skipped: '–', failed: '✕', blocked: '✕', timed_out: '✕', error: '✕' };

/** Projects by checks, the failing projects first. */
export function checksTable(rows: CheckRow[]): Markup {
  const kinds = unique(rows.map(({ check }) => check));
  const fails = (own: CheckRow[]) => Number(own.some(({ status }) => isFailure(status)));
  const projects = [...groupBy(rows, ({ project }) => project)].sort(
    ([, a], [, b]) => fails(b) - fails(a) || byName(a[0]?.project ?? '', b[0]?.project ?? ''),
  );
  return html`<div class="scroll" tabindex="0" role="region" aria-label="Checks by project"><table class="checks">
    <thead><tr><th scope="col">Project</th>${kinds.map((kind) => html`<th scope="col">${kind}</th>`)}<th scope="col">Cache saved</th></tr></thead>
    <tbody>${projects.map(([project, own]) => {
      const saved = sum(own, ({ cached, durationMs }) => (cached ? durationMs : 0));
      const cells = kinds.map((kind) => cell(own.filter(({ check }) => check === kind)));
      return html`<tr data-project="${project}"><th scope="row">${project}</th>${cells}<td class="quiet" data-label="Cache saved">${own.some(({ cached }) => cached) ? formatDuration(saved) : '–'}</td></tr>`;
    })}</tbody>
  </table></div>`;
}

function cell(rows: CheckRow[]): Markup {
  if (rows.length === 0) return html`<td></td>`;
  const status = overallStatus(rows.map((row) => row.status));
  const time = `${formatDuration(sum(rows, ({ durationMs }) => durationMs))}, ${rows.every(({ cached }) => cached) ? 'cached' : 'run'}`;
  return html`<td data-label="${rows[0]?.check}"><span class="badge ${status}">${SIGNS[status]} ${STATUS_WORDS[status]}</span> <span class="quiet">${time}</span>${unique(rows.map(({ summary }) => summary)).map((summary) => html`<p class="quiet">${summary}</p>`)}</td>`;
}
