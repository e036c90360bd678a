/** First and last line, counted from 1, both included. */
export type LineRange = [first: number, last: number];

export function sortLines(lines: Iterable<number>): number[] {
  return [...lines].sort((a, b) => a - b);
}

/** Joins lines into ranges; `bridges` lets a range run across lines that are not in the list. */
export function toRanges(lines: Iterable<number>, bridges?: (line: number) => boolean): LineRange[] {
  const ranges: LineRange[] = [];
  for (const line of sortLines(lines)) {
    const last = ranges.at(-1);
    const joins =
      last && (line <= last[1] + 1 || (bridges && linesOf([last[1] + 1, line - 1]).every(bridges)));
    if (joins) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}

export function linesOf([first, last]: LineRange): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, offset) => first + offset);
}

export function formatRange([first, last]: LineRange): string {
  return first === last ? `${first}` : `${first}-${last}`;
}
