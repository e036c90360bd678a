import { plural, type Gap, type GapFault } from '@codedecay/core';
import { adviceOf, commandsOf, describeFault, diffLinesOf, faultsOf, proseParts } from '../gaps';
import { placeOf } from '../wording';
import type { LinkOf } from './gap-lines';
import { highlight } from './highlight';
import { html, type Markup } from './markup';
import { labelOf } from './projects';

/** How many gaps show at first, and how many more each click on "Show more" adds. */
export const PAGE_SIZE = 100;
const OPEN_TESTS = 3;

/** The class of line that each rule stands for, so that a search for it finds the gap. */
const CLASSES: Record<string, string> = { 'surviving-mutant': 'weak', 'unreached-mutant': 'uncovered' };

export function filterData({ project, check, severity }: Gap): Markup {
  return html`data-project="${project}" data-check="${check}" data-severity="${severity}"`;
}

export function badge({ failing, trusted }: Gap): Markup {
  return failing
    ? html`<span class="badge failed">✕ fails</span>`
    : html`<span class="badge warning">▲ ${trusted ? 'warning' : 'untrusted'}</span>`;
}

export function prose(message: string): Markup {
  return html`${proseParts(message).map((part, at) => (at % 2 === 1 ? html`<code>${part}</code>` : part))}`;
}

function faultDiff({ diff }: GapFault, file = ''): Markup | undefined {
  const lines = diffLinesOf(diff).map(
    (line) =>
      html`<span class="${line.startsWith('+') ? 'plus' : 'minus'}">${line.slice(0, 2)}${highlight(line.slice(2), file)}</span>`,
  );
  return diff && html`<pre class="mutant">${lines}</pre>`;
}

/** The faults that no test notices, and what to do. */
export function gapBody(gap: Gap): Markup {
  const { shown } = faultsOf(gap);
  const others = gap.faults.filter((fault) => fault !== shown);
  const [advice, commands] = [adviceOf(gap), commandsOf(gap)];
  return html`${shown && faultDiff(shown, gap.file)}
    ${others.length > 0 && html`<details><summary>${plural(others.length, shown ? 'more fault' : 'fault')} that no test notices</summary>${others.map((fault) => html`<p>${prose(describeFault(fault, gap))}</p>${faultDiff(fault, gap.file)}`)}</details>`}
    ${advice && html`<p class="advice">→ ${prose(advice)}</p>`}
    ${commands.length > 0 && html`<details class="quiet"><summary>Check it by hand</summary><p>Write the fault into the file, and run:</p><pre>${commands.join('\n')}</pre></details>`}`;
}

export function testList({ tests = [] }: Gap): Markup | false {
  const rest = tests.slice(OPEN_TESTS);
  const title = `Ran in: ${tests.slice(0, OPEN_TESTS).join(', ')}`;
  if (rest.length === 0) return tests.length > 0 && html`<p class="quiet">${title}</p>`;
  return html`<details class="quiet"><summary>${title} and ${rest.length} more</summary><ul>${rest.map((test) => html`<li>${test}</li>`)}</ul></details>`;
}

export function gapList(gaps: Gap[], linkOf: LinkOf): Markup {
  return html`${gaps.map((gap, at) => {
    const { id, project, check, rule, severity, file = '', line = 0, excerpt, detail, artifacts = [] } = gap;
    const source = excerpt?.map(
      (text, offset) => html`${String(line + offset).padStart(4)}  ${highlight(text, file)}${'\n'}`,
    );
    const links = artifacts
      .map((path) => path.split('/').at(-1) ?? '')
      .map((name) => html`<a href="artifacts/${encodeURIComponent(name.toWellFormed())}">${name}</a> `);
    return html`<article class="finding" id="${id}" tabindex="-1" ${filterData(gap)} ${at >= PAGE_SIZE && html`hidden`}>
      <header>${badge(gap)}<a class="place" href="${linkOf(gap)}">${placeOf(gap) || labelOf(project)}</a><span class="quiet">${[labelOf(project), check, CLASSES[rule], rule, severity].filter(Boolean).join(' · ')}</span></header>
      <p class="message">${prose(gap.message)}</p>
      ${!faultsOf(gap).shown?.diff && source && html`<pre>${source}</pre>`}${gapBody(gap)}${testList(gap)}
      ${detail && html`<details><summary>Output</summary><pre>${detail}</pre></details>`}
      ${links.length > 0 && html`<p>${links}</p>`}
      <p class="quiet">${gap.record && html`Gap <code>${id}</code>. `}Rerun: <code>${gap.rerun}</code></p>
    </article>`;
  })}`;
}
