import { createHash } from 'node:crypto';

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** Turns lines and columns, counted from 1, into offsets, and back. */
export function placesIn(text: string) {
  const starts = [
    0,
    ...[...text.matchAll(/\r\n|[\r\n\u2028\u2029]/g)].map(({ index, 0: end }) => index + end.length),
  ];
  return {
    offsetOf: (line: number, column = 1) =>
      Math.min((starts[line - 1] ?? text.length) + column - 1, starts[line] ?? text.length),
    placeOf(offset: number) {
      const at = starts.findLastIndex((start) => start <= offset);
      return { line: at + 1, column: offset - (starts[at] ?? 0) + 1 };
    },
  };
}

export function firstLine(text: string): string {
  return text.trimStart().split('\n', 1)[0]?.trim() ?? '';
}

/** The start of a text, with the cut stated. */
export function keepStart(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length)}… [${text.length - length} characters cut]`;
}

/** The end of a text, with the cut stated. */
export function keepEnd(text: string, length: number): string {
  return text.length <= length ? text : `[${text.length - length} characters cut] …${text.slice(-length)}`;
}

/** Names a few items and counts the rest: "a, b, c and 4 more". */
export function listSome(items: string[], most = 3): string {
  const rest = items.length - most;
  return rest > 0 ? `${items.slice(0, most).join(', ')} and ${rest} more` : items.join(', ');
}

export function slug(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
}

/** Rounded down, so that nothing short of a threshold is shown as reaching it. */
export function percentOf(part: number, whole: number): number {
  return Math.floor((part * 10_000) / whole) / 100;
}
