import { lazy } from '@codedecay/core';
import { visible } from '../wording';

/** Text that is HTML already. Only the `html` tag and the highlighter make it, and both escape what they are given. */
export class Markup {
  constructor(readonly source: string) {}
}

type Part = Markup | string | number | false | undefined | Part[];

export function html(strings: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(strings.map((text, at) => text.replace(/\n\s*/g, ' ') + toSource(parts[at])).join(''));
}

function toSource(part: Part): string {
  if (part instanceof Markup) return part.source;
  if (Array.isArray(part)) return part.map(toSource).join('');
  return part === false || part === undefined
    ? ''
    : visible(String(part)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The id of a line of the diff. It reads well in a link: `#src/price.ts:12`. */
export function lineId(file: string, line: number): string {
  return `${file.toWellFormed().replace(/[^\w./@-]/gu, encodeURIComponent)}:${line}`;
}

const collator = lazy(() => new Intl.Collator('en', { numeric: true }));

/** Puts `pkg-2` before `pkg-10`. */
export function byName(a: string, b: string): number {
  return collator().compare(a, b);
}
