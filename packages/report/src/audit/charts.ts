import type { Audit, AuditedFile, AuditScore } from '@codedecay/core';
import { hierarchy, treemap } from 'd3-hierarchy';
import { html, type Markup } from '../html/markup';
import { labelOf } from '../html/projects';
import { groupsOf, tally } from './tally';

const [WIDTH, HEIGHT] = [1080, 480];
/** The width of a letter in a file's name, and in a project's, which is bold. */
const [LETTER, BOLD_LETTER] = [6.6, 7.8];

/** From the weakest to the strongest, by the least share of a file's lines that are not open. */
const TONES = [0, 0.5, 0.7, 0.85, 0.95];

interface Box {
  name: string;
  file?: AuditedFile;
  children?: Box[];
}

export const linkTo = (kind: 'file' | 'project' | 'owner', name: string, line?: number) =>
  `#${new URLSearchParams({ [kind]: name, ...(line && { line: String(line) }) })}`;

/** `broken` are the projects of which a check did not finish. */
export function codeMap(audit: Audit, broken: Set<string>): Markup {
  const children = groupsOf(audit, 'project').map(([name, files]) => ({
    name: labelOf(name),
    children: files.map((file) => ({ name: file.file.split('/').at(-1) ?? '', file })),
  }));
  const tree = hierarchy<Box>({ name: '', children })
    .sum(({ file }) => (file ? tally([file]).lines : 0))
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const hasTitles = children.length > 1;
  const layout = treemap<Box>()
    .size([WIDTH, HEIGHT])
    .round(true)
    .paddingInner(({ depth }) => (depth === 0 ? 6 : 1));
  const laid = layout.paddingTop(({ depth, y0, y1 }) => (hasTitles && depth === 1 && y1 - y0 > 40 ? 17 : 0))(
    tree,
  );

  const boxes = laid.descendants().map(({ data: { name, file }, depth, x0, y0, x1, y1 }) => {
    const [width, height] = [x1 - x0, y1 - y0];
    const fitting = fitted(name, width, file ? LETTER : BOLD_LETTER);
    if (!file)
      return (
        depth === 1 &&
        hasTitles &&
        height > 40 &&
        html`<text class="group" x="${x0}" y="${y0 + 12}">${fitting}</text>`
      );
    const { lines, open, score, mutants } = tally([file]);
    // Lines that tests only run would pass for strong, where their mutants were not tried.
    const isUntried = mutants > 0 ? file.mutants.undecided > mutants / 2 : broken.has(file.project);
    const tone =
      isUntried || file.unmeasured.length === lines
        ? 'none'
        : TONES.findLastIndex((least) => 1 - open / lines >= least);
    return html`<a href="${linkTo('file', file.file)}" tabindex="-1"><title>${file.file}: ${open} of ${lines} lines are open. Score: ${score}</title><rect class="tone-${tone}" x="${x0}" y="${y0}" width="${width}" height="${height}"/>${height > 18 && fitting && html`<text x="${x0 + 4}" y="${y0 + 14}">${fitting}</text>`}</a>`;
  });
  const legend = TONES.map(
    (least, at) =>
      html`<span><i class="tone-${at}"></i> ${at === 0 ? 'over 50%' : `up to ${Math.round(100 - 100 * least)}%`}</span>`,
  );
  return html`<svg class="map" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="The files by size and strength">${boxes}</svg>
    <p class="quiet tones">A box is a file, as large as its code. Its colour is the share of its lines that are open: ${legend}<span><i class="tone-none"></i> not measured</span></p>`;
}

/** A project's scope goes first, since its neighbours have the same one. */
function fitted(name: string, width: number, letter: number): string | false {
  const own = name.slice(name.lastIndexOf('/') + 1);
  const whole = [name, own].find(({ length }) => length * letter < width - 6);
  return whole ?? (width > 50 && `${own.slice(0, width / letter - 2)}…`);
}

export function trendChart(history: AuditScore[]): Markup {
  const scored = history.filter(({ score }) => score !== null);
  if (scored.length < 2)
    return html`<p class="quiet">The trend starts here. Give this run's folder to the next audit as <code>--against</code>.</p>`;
  const scores = scored.map(({ score }) => score ?? 0);
  const [low, high] = [
    Math.max(0, 10 * Math.floor(Math.min(...scores) / 10 - 0.1)),
    Math.min(100, 10 * Math.ceil(Math.max(...scores) / 10 + 0.1)),
  ];
  const xOf = (at: number) => Math.round(80 + ((WIDTH - 130) * at) / (scored.length - 1));
  const yOf = (score: number) => Math.round(170 - (150 * (score - low)) / (high - low));
  const rules = [low, (low + high) / 2, high].map(
    (score) =>
      html`<path class="rule" d="M44 ${yOf(score)}H${WIDTH}"/><text x="38" y="${yOf(score) + 4}" text-anchor="end">${score}%</text>`,
  );
  const every = Math.ceil(scored.length / 9);
  const points = scored.map(
    ({ commit, date, score }, at) =>
      html`<circle cx="${xOf(at)}" cy="${yOf(score ?? 0)}" r="4"><title>${score ?? 0}% at ${commit.slice(0, 7)}</title></circle>${(scored.length - 1 - at) % every === 0 && html`<text x="${xOf(at)}" y="194" text-anchor="middle">${date.slice(0, 10)}</text>`}`,
  );
  return html`<svg class="trend" viewBox="0 0 ${WIDTH} 200" role="img" aria-label="The score of each audit: ${scores.join(', ')}">${rules}<polyline points="${scores.map((score, at) => `${xOf(at)},${yOf(score)}`).join(' ')}"/>${points}</svg>`;
}
