import type { Doubt, TestResult, TextEdit } from '@codedecay/core';

/** Something wrong that is planted in one file, to see whether a test notices: a mutant, or an undone edit. */
export interface Fault {
  file: string;
  line: number;
  /** They do not overlap. */
  edits: TextEdit[];
  /** The part of the file that has to run for it to matter. By default, that of its first edit. */
  place?: Omit<TextEdit, 'text'>;
  /** Where a tool has seen it survive: the tests that ran it there. */
  survivedIn?: string[];
  /** A tool has seen the tests run out of time on it. */
  hasTimedOut?: boolean;
}

export type Killer = Pick<TestResult, 'name' | 'file'>;

/** What one suite makes of a fault. */
export type Outcome =
  | { status: 'killed'; killers: Killer[] }
  /** Without `files`, the whole suite was tried. */
  | { status: 'survived'; files?: string[] }
  /** `unloaded`: no test loads the planted file, though some may load a build of it. */
  | { status: 'timeout' | 'no-coverage' | 'invalid' | 'unloaded' }
  | { status: 'undecided'; doubt: Doubt };

/** A tool may know a test by its name alone, so any of these may be the one that failed. */
export function namesakesOf({ name }: Killer, killers: Killer[]): Killer[] {
  return killers.filter((killer) => killer.name === name);
}

export function applyEdits(text: string, edits: TextEdit[]): string {
  return edits
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .reduceRight((edited, edit) => edited.slice(0, edit.start) + edit.text + edited.slice(edit.end), text);
}

export function extentOf({ edits, place }: Fault): Omit<TextEdit, 'text'> {
  return place ?? edits[0] ?? { start: 0, end: 0 };
}

/** Faults at one place are reached by the same tests. */
export function placeOf(fault: Fault): string {
  const { start, end } = extentOf(fault);
  return `${start}-${end} ${fault.file}`;
}

export function overlap(a: Fault, b: Fault): boolean {
  const [one, other] = [extentOf(a), extentOf(b)];
  return a.file === b.file && one.start <= other.end && other.start <= one.end;
}

/** One fault of each line before a second of any, so that a budget is spread over the whole change. */
export function inTurns<Item extends Pick<Fault, 'file' | 'line'>>(items: Item[]): Item[] {
  const taken = new Map<string, number>();
  const turnOf = ({ file, line }: Item) => {
    const place = `${line}:${file}`;
    return taken.set(place, (taken.get(place) ?? 0) + 1).get(place) ?? 0;
  };
  return items
    .map((item) => ({ item, turn: turnOf(item) }))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}
