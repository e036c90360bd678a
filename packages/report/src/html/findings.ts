import { listSome, type Finding } from '@codedecay/core';
import { diffLinesOf, placeOf } from '../wording';
import { html, lineId, type Markup } from './markup';

/** How many findings show at first, and how many more each click on "Show more" adds. */
export const PAGE_SIZE = 100;

/** Where a finding leads: to its line where the diff shows that, or else to its own entry. */
export type LinkOf = (finding: Finding) => string;

export function linker(shownLines: Set<string>): LinkOf {
  return ({ file, line, fingerprint }) =>
    file && line && shownLines.has(lineId(file, line)) ? `#${lineId(file, line)}` : `#${fingerprint}`;
}

export function filterData({ project, check, severity }: Finding): Markup {
  return html`data-project="${project}" data-check="${check}" data-severity="${severity}"`;
}

export function badge({ failing, trusted }: Finding): Markup {
  return failing
    ? html`<span class="badge failed">✕ fails</span>`
    : html`<span class="badge warning">▲ ${trusted ? 'warning' : 'untrusted'}</span>`;
}

export function mutantDiff({ diff, tests }: Finding): Markup {
  const lines = (diff ? diffLinesOf(diff) : []).map(
    (line) => html`<span class="${line.startsWith('+') ? 'plus' : 'minus'}">${line}</span>`,
  );
  return html`${diff && html`<pre class="mutant">${lines}</pre>`}${tests && tests.length > 0 && html`<p class="quiet">Ran in: ${listSome(tests, 5)}</p>`}`;
}

export function findingList(findings: Finding[], linkOf: LinkOf): Markup {
  return html`${findings.map((finding, at) => {
    const {
      fingerprint,
      project,
      check,
      rule,
      severity,
      message,
      line = 0,
      excerpt,
      diff,
      detail,
      artifacts = [],
      rerun,
    } = finding;
    const source = excerpt?.map((text, offset) => `${String(line + offset).padStart(4)}  ${text}`).join('\n');
    const links = artifacts
      .map((path) => path.split('/').at(-1) ?? '')
      .map((name) => html`<a href="artifacts/${encodeURIComponent(name.toWellFormed())}">${name}</a> `);
    return html`<article class="finding" id="${fingerprint}" tabindex="-1" ${filterData(finding)} ${at >= PAGE_SIZE && html`hidden`}>
      <header>${badge(finding)}<a class="place" href="${linkOf(finding)}">${placeOf(finding) || project}</a><span class="quiet">${project} · ${check} · ${rule} · ${severity}</span></header>
      <p class="message">${message}</p>
      ${!diff && source && html`<pre>${source}</pre>`}${mutantDiff(finding)}
      ${detail && html`<details><summary>Output</summary><pre>${detail}</pre></details>`}
      ${links.length > 0 && html`<p>${links}</p>`}
      <p class="quiet">Rerun: <code>${rerun}</code></p>
    </article>`;
  })}`;
}
