import { isFailure, LINE_CLASSES, plural, sum, unique, type Gap, type Report } from '@codedecay/core';
import { adviceOf } from '../gaps';
import {
  cacheNoteOf,
  checkRows,
  CLASS_MEANINGS,
  formatDuration,
  lineCounts,
  missedThresholdsOf,
  placeOf,
  scopeOf,
  tallyOf,
  verdictOf,
} from '../wording';
import { SIGNS } from './diff';
import { badge, prose, type LinkOf } from './gap-list';
import { html, type Markup } from './markup';

const WORST = 4;

/** The first screen: can I merge, and what do I fix first? */
export function overview(report: Report, gaps: Gap[], linkOf: LinkOf): Markup {
  const { status, durationMs } = report.summary;
  const sign = isFailure(status) ? '✕' : status === 'passed' ? '✓' : '–';
  return html`<header class="verdict ${status}">
      <span class="sign" aria-hidden="true">${sign}</span>
      <div><h1>${answerOf(report, gaps)}</h1><p>${verdictOf(report)} (${tallyOf(report)}).</p>
      ${missedThresholdsOf(report).map((sentence) => html`<p class="missed">${sentence}</p>`)}
      <p class="quiet">${scopeOf(report)} It took ${formatDuration(durationMs)}. ${cacheNoteOf(report)}</p></div>
      <button id="theme" type="button" aria-label="Switch between light and dark">◐</button>
    </header>
    ${lineBar(report)}${worstGaps(report, gaps, linkOf)}`;
}

function answerOf({ summary: { status } }: Report, gaps: Gap[]): string {
  const failing = gaps.filter((gap) => gap.failing).length;
  if (status === 'skipped') return 'Nothing was checked';
  if (status === 'passed')
    return gaps.length > 0 ? `Ready to merge, with ${plural(gaps.length, 'warning')}` : 'Ready to merge';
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

function worstGaps(report: Report, gaps: Gap[], linkOf: LinkOf): Markup | false {
  if (report.summary.status === 'skipped') {
    const reasons = unique(checkRows(report).map(({ summary }) => summary));
    return html`<section class="card"><h2>Why</h2>${(reasons.length > 0 ? reasons : ['No check is configured for what changed.']).map((reason) => html`<p>${reason}</p>`)}</section>`;
  }
  const [first] = gaps;
  if (!first) return false;
  const worst = gaps.filter(({ failing }) => failing === first.failing);
  return html`<section class="card"><h2>${first.failing ? 'Fix first' : 'Worth a look'}</h2>
    <ol class="worst">${worst.slice(0, WORST).map((gap) => html`<li>${badge(gap)}<div><a class="place" href="${linkOf(gap)}">${placeOf(gap) || gap.project}</a> ${prose(gap.message)}${adviceOf(gap) && html`<p class="quiet">→ ${prose(adviceOf(gap))}</p>`}</div></li>`)}</ol>
    ${gaps.length > WORST && html`<a href="#findings">See all ${gaps.length} gaps</a>`}
  </section>`;
}
