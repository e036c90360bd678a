import { isFailure, LINE_CLASSES, plural, sum, unique, type Report } from '@codedecay/core';
import {
  cacheNoteOf,
  checkRows,
  CLASS_MEANINGS,
  formatDuration,
  lineCounts,
  placeOf,
  scopeOf,
  tallyOf,
  verdictOf,
} from '../wording';
import { SIGNS } from './diff';
import { badge, type LinkOf } from './findings';
import { html, type Markup } from './markup';

const WORST = 4;

/** The first screen: can I merge, and what do I fix first? */
export function overview(report: Report, linkOf: LinkOf): Markup {
  const { status, durationMs } = report.summary;
  const sign = isFailure(status) ? '✕' : status === 'passed' ? '✓' : '–';
  return html`<header class="verdict ${status}">
      <span class="sign" aria-hidden="true">${sign}</span>
      <div><h1>${answerOf(report)}</h1><p>${verdictOf(report)} (${tallyOf(report)}).</p>
      <p class="quiet">${scopeOf(report)} It took ${formatDuration(durationMs)}. ${cacheNoteOf(report)}</p></div>
      <button id="theme" type="button" aria-label="Switch between light and dark">◐</button>
    </header>
    ${lineBar(report)}${worstFindings(report, linkOf)}`;
}

function answerOf({ summary: { status }, findings }: Report): string {
  const failing = findings.filter((finding) => finding.failing).length;
  if (status === 'skipped') return 'Nothing was checked';
  if (status === 'passed')
    return findings.length > 0
      ? `Ready to merge, with ${plural(findings.length, 'warning')}`
      : 'Ready to merge';
  return `Not ready to merge: ${plural(failing, 'thing')} to fix`;
}

function lineBar(report: Report): Markup | false {
  const counts = lineCounts(report);
  if (sum(LINE_CLASSES, (name) => counts[name]) === 0) return false;
  return html`<section class="card" aria-label="Changed lines by class">
    <div class="bar" aria-hidden="true">${LINE_CLASSES.filter((name) => counts[name] > 0).map((name) => html`<span class="${name}" style="flex-grow:${counts[name]}">${SIGNS[name]}</span>`)}</div>
    <dl class="legend">${LINE_CLASSES.map((name) => html`<div class="${counts[name] > 0 ? name : 'none'}"><dt>${SIGNS[name]} <b>${counts[name]}</b> ${name}</dt><dd>${CLASS_MEANINGS[name]}</dd></div>`)}</dl>
  </section>`;
}

function worstFindings(report: Report, linkOf: LinkOf): Markup | false {
  const trusted = report.findings.filter((finding) => finding.trusted);
  if (report.summary.status === 'skipped') {
    const reasons = unique(checkRows(report).map(({ summary }) => summary));
    return html`<section class="card"><h2>Why</h2>${(reasons.length > 0 ? reasons : ['No check is configured for what changed.']).map((reason) => html`<p>${reason}</p>`)}</section>`;
  }
  const [first] = trusted;
  if (!first) return false;
  const worst = trusted.filter(({ failing }) => failing === first.failing);
  return html`<section class="card"><h2>${first.failing ? 'Fix first' : 'Worth a look'}</h2>
    <ol class="worst">${worst.slice(0, WORST).map((finding) => html`<li>${badge(finding)}<div><a class="place" href="${linkOf(finding)}">${placeOf(finding) || finding.project}</a> ${finding.message}${finding.excerpt?.[0] && html`<code>${finding.excerpt[0].trim()}</code>`}</div></li>`)}</ol>
    ${trusted.length > WORST && html`<a href="#findings">See all ${trusted.length} findings</a>`}
  </section>`;
}
