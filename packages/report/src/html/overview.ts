import { isFailure, LINE_CLASSES, plural, sum, unique, type Gap, type Report } from '@codedecay/core';
import { adviceOf, nextStepOf } from '../gaps';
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
import type { LinkOf } from './gap-lines';
import { badge, prose } from './gap-list';
import { html, type Markup } from './markup';
import { labelOf, missedByProject, narrow, projectFinder } from './projects';

const WORST = 4;
const OPEN_MISSED = 3;

/** The first screen: can I merge, and what do I fix first? The script swaps in that of a chosen project. */
export function overview(report: Report, gaps: Gap[], projects: string[], linkOf: LinkOf): Markup {
  const [missed, projectOf] = [missedByProject(report), projectFinder(report)];
  const ofProjects = projects.map((name) => {
    const isOwn = ({ project }: { project: string }) => project === name;
    const [own, ownGaps] = [narrow(report, name, projectOf), gaps.filter(isOwn)];
    // A project with nothing to fix must not read as a run that passed.
    const text = html`<h1>${labelOf(name)}: ${projectAnswerOf(own, ownGaps)}</h1><p>Here: ${tallyOf(own)}.</p>${missedList(missed.filter(isOwn))}
      <p class="quiet">${verdictOf(report)} for the run as a whole. <a href="?" data-select="">Show all projects</a></p>`;
    return html`<template data-overview="${name}"><div>${verdict(own, text)}${lineBar(own)}${worstGaps(ownGaps, linkOf)}</div></template>`;
  });
  const nextStep = nextStepOf(report);
  const { status, durationMs } = report.summary;
  const text = html`<h1>${answerOf(report, gaps)}</h1><p>${verdictOf(report)} (${tallyOf(report)}).</p>${missedList(missed)}${nextStep && html`<p>${prose(nextStep)}</p>`}
    <p class="quiet">${scopeOf(report)} It took ${formatDuration(durationMs)}. ${cacheNoteOf(report)}</p>`;
  return html`<div id="overview"><div>${verdict(report, text)}${lineBar(report)}${status === 'skipped' ? whySkipped(report) : worstGaps(gaps, linkOf)}</div></div>${ofProjects}`;
}

function verdict({ summary: { status } }: Report, text: Markup): Markup {
  const sign = isFailure(status) ? '✕' : status === 'passed' ? '✓' : '–';
  return html`<header class="verdict ${status}">
    <span class="sign" aria-hidden="true">${sign}</span><div>${text}</div>
    <button id="theme" type="button" aria-label="Switch between light and dark">◐</button>
  </header>`;
}

function answerOf({ summary: { status } }: Report, gaps: Gap[]): string {
  const failing = gaps.filter((gap) => gap.failing).length;
  if (status === 'skipped') return 'Nothing was checked';
  if (status === 'passed')
    return gaps.length > 0 ? `Ready to merge, with ${plural(gaps.length, 'warning')}` : 'Ready to merge';
  return `Not ready to merge: ${plural(failing, 'thing')} to fix`;
}

function projectAnswerOf({ summary: { status } }: Report, gaps: Gap[]): string {
  const failing = gaps.filter((gap) => gap.failing).length;
  if (failing > 0) return `${plural(failing, 'thing')} to fix`;
  if (isFailure(status)) return 'a check did not pass';
  if (gaps.length > 0) return plural(gaps.length, 'warning');
  return status === 'passed' ? 'nothing to fix' : 'no result of its own';
}

/** Many sentences are folded, or they would push the first fixes off the screen. */
function missedList(missed: { project: string; sentence: string }[]): Markup {
  if (missed.length <= OPEN_MISSED)
    return html`${missed.map(({ sentence }) => html`<p class="missed">${sentence}</p>`)}`;
  const count = unique(missed.map(({ project }) => project)).length;
  return html`<details><summary class="missed">${plural(count, 'project misses', 'projects miss')} a threshold</summary>${missed.map(({ sentence }) => html`<p>${sentence}</p>`)}</details>`;
}

function lineBar(report: Report): Markup | false {
  const counts = lineCounts(report);
  if (sum(LINE_CLASSES, (name) => counts[name]) === 0) return false;
  return html`<section class="card" aria-label="Changed lines by class">
    <div class="bar" aria-hidden="true">${LINE_CLASSES.filter((name) => counts[name] > 0).map((name) => html`<span class="${name}" style="flex-grow:${counts[name]}">${SIGNS[name]}</span>`)}</div>
    <dl class="legend">${LINE_CLASSES.map((name) => html`<div class="${counts[name] > 0 ? name : 'none'}"><dt>${SIGNS[name]} <b>${counts[name]}</b> ${name}</dt><dd>${CLASS_MEANINGS[name]}</dd></div>`)}</dl>
  </section>`;
}

function whySkipped(report: Report): Markup {
  const reasons = unique(checkRows(report).map(({ summary }) => summary));
  return html`<section class="card"><h2>Why</h2>${(reasons.length > 0 ? reasons : ['No check is configured for what changed.']).map((reason) => html`<p>${reason}</p>`)}</section>`;
}

function worstGaps(gaps: Gap[], linkOf: LinkOf): Markup | false {
  const [first] = gaps;
  if (!first) return false;
  const worst = gaps.filter(({ failing }) => failing === first.failing);
  return html`<section class="card"><h2>${first.failing ? 'Fix first' : 'Worth a look'}</h2>
    <ol class="worst">${worst.slice(0, WORST).map((gap) => html`<li>${badge(gap)}<div><a class="place" href="${linkOf(gap)}">${placeOf(gap) || labelOf(gap.project)}</a> ${prose(gap.message)}${adviceOf(gap) && html`<p class="quiet">→ ${prose(adviceOf(gap))}</p>`}</div></li>`)}</ol>
    ${gaps.length > WORST && html`<a href="#findings">See all ${gaps.length} gaps</a>`}
  </section>`;
}
