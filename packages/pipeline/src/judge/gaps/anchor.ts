import { sha256, type LineRange } from '@codedecay/core';

/** Names a piece of a file by its text without white space, so that the name outlives moves and indentation. */
export class Anchors {
  private readonly squeezed: string;
  /** Where each line starts in the squeezed text, and where the last one ends. */
  private readonly starts = [0];

  constructor(text: string) {
    const lines = text.split('\n').map((line) => line.replace(/\s+/g, ''));
    for (const { length } of lines) this.starts.push((this.starts.at(-1) ?? 0) + length);
    this.squeezed = lines.join('');
  }

  offsetOf(line: number): number {
    return this.starts[line - 1] ?? this.squeezed.length;
  }

  of([first, last]: LineRange): string {
    const start = this.offsetOf(first);
    return this.at(start, this.offsetOf(last + 1) - start);
  }

  /** The lines that an anchor names, if the file still holds them. */
  find(anchor: string): LineRange | undefined {
    const size = Number(anchor.split('/')[1]);
    const ends = new Set(this.starts);
    const at = this.starts.findLastIndex(
      (start) => ends.has(start + size) && this.at(start, size) === anchor,
    );
    return at < 0 ? undefined : [at + 1, this.starts.indexOf((this.starts[at] ?? 0) + size)];
  }

  /** Twins are told apart by their order. */
  private at(start: number, size: number): string {
    const code = this.squeezed.slice(start, start + size);
    const twins = code ? this.squeezed.slice(0, start).split(code).length : 0;
    return `${sha256(`${twins} ${code}`).slice(0, 12)}/${size}`;
  }
}
