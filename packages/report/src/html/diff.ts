import {
  groupBy,
  LINE_CLASSES,
  type ChangedFileReport,
  type DiffLine,
  type Gap,
  type LineClass,
} from '@codedecay/core';
import { badge, filterData, gapBody, prose } from './gap-list';
import { highlight } from './highlight';
import { html, lineId, type Markup } from './markup';

/** Each class has a sign and a word as well as a colour. */
export const SIGNS: Record<LineClass, string> = {
  proven: '✓',
  executed: '●',
  weak: '≈',
  uncovered: '✕',
  unmeasured: '?',
};

const OPEN_FILES = 12;
/** The line's own mark already says these. */
const SHOWN_BY_CLASS = ['uncovered', 'unmeasured'];

export function diffView(files: ChangedFileReport[], all: Gap[]): Markup {
  const inline = groupBy(
    all.filter(({ rule }) => !SHOWN_BY_CLASS.includes(rule)),
    ({ file = '', line = 0 }) => lineId(file, line),
  );
  const gaps = ({ weak, uncovered }: ChangedFileReport) => weak.length + uncovered.length;
  return html`${files.toSorted((a, b) => gaps(b) - gaps(a)).map((file, at) => fileView(file, inline, at < OPEN_FILES))}`;
}

function fileView(file: ChangedFileReport, inline: Map<string, Gap[]>, isOpen: boolean): Markup {
  const classes = new Map(LINE_CLASSES.flatMap((name) => file[name].map((line) => [line, name] as const)));
  const counts = LINE_CLASSES.filter((name) => file[name].length > 0).map(
    (name) => html`<span class="badge ${name}">${SIGNS[name]} ${file[name].length} ${name}</span> `,
  );
  let previous = 0;

  const rowOf = ({ kind, line, text }: DiffLine) => {
    if (line === undefined)
      return html`<tr class="removed"><td></td><td></td><td class="code">- ${highlight(text, file.file)}</td></tr>`;
    const gap = previous > 0 && line > previous + 1 && html`<tr class="gap"><td colspan="3">⋯</td></tr>`;
    previous = line;
    const [id, name, mutants] = [lineId(file.file, line), classes.get(line), file.mutants[line]];
    const notes = (inline.get(id) ?? []).map(
      (one) =>
        html`<tr class="note" ${filterData(one)}><td colspan="3"><p>${badge(one)} ${prose(one.message)}</p>${gapBody(one)}</td></tr>`,
    );
    return html`${gap}<tr id="${id}" class="${kind} ${name}"><td class="number"><a href="#${id}" ${!name && html`tabindex="-1"`}>${line}</a></td><td class="mark">${name && html`${SIGNS[name]}<span class="word"> ${name}${mutants && html`<small> ${mutants} tried</small>`}</span>`}</td><td class="code">${kind === 'added' ? '+' : ' '} ${highlight(text, file.file)}</td></tr>${notes}`;
  };

  return html`<details class="file" data-project="${file.project}" ${isOpen && html`open`}>
    <summary><span class="place">${file.file}</span> ${counts}</summary>
    <table class="diff">${file.diff.map(rowOf)}</table>
  </details>`;
}
