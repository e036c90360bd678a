import { counter, type Doubt, type Step, type TestResult, type TextEdit } from '@codedecay/core';

/** A wrong edit to one file, made on purpose to see whether a test notices: a mutant, or an edit undone. */
export interface Fault {
  file: string;
  line: number;
  /** They do not overlap. */
  edits: TextEdit[];
  /** The part of the file that has to run for it to matter. By default, that of its first edit. */
  place?: Omit<TextEdit, 'text'>;
  /** In a language that the engine does not parse: what switches it on. A NUL in that stands for the question. */
  switch?: Wrap;
  /** Which failures kill it. By default, any. */
  isNoticedBy?(test: TestResult): boolean;
  /** Tests whose former version kills it. They are tried first, and without the others, as that one was. */
  isExpectedOf?(test: TestName): boolean;
}

/** Text to put around a part of a file. */
export interface Wrap extends Omit<TextEdit, 'text'> {
  before: string;
  after: string;
}

export type TestName = Pick<TestResult, 'name' | 'file'>;

/** What one suite makes of a fault. */
export type Outcome = { step?: Step } & (
  | { status: 'killed'; killers: TestName[]; isByCompiler?: boolean }
  /** Without `files`, the whole suite was tried. */
  | { status: 'survived'; files?: string[]; ranBy?: TestName[] }
  | { status: 'timeout' | 'no-coverage' | 'invalid' }
  /** No test loads the file. With `isBuilt`, some load a build of it that nothing is known to make. */
  | { status: 'unloaded'; isBuilt?: boolean }
  /** With `hasPassedReloads`, only its confirmation is left. */
  | { status: 'undecided'; doubt: Doubt; refusal?: string; hasPassedReloads?: boolean }
);

export const UNSTEADY: Outcome = { status: 'undecided', doubt: 'unsteady' };

export function keyOfTest({ file = '', name }: TestName): string {
  return `${file}\n${name}`;
}

/** It takes out a call or a block. What that has left in a package or the page, in an earlier pass, would hide it. */
export function isRemoval({ edits }: Fault): boolean {
  return edits.every(({ text }) => text === '{}' || text === ';');
}

export function applyEdits(text: string, edits: TextEdit[]): string {
  const sorted = edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
  const parts = sorted.map((edit, at) => text.slice(sorted[at - 1]?.end ?? 0, edit.start) + edit.text);
  return parts.join('') + text.slice(sorted.at(-1)?.end ?? 0);
}

/** One fault of each line before a second of any, so that a budget is spread over the whole change. */
export function inTurns<Item extends Pick<Fault, 'file' | 'line'>>(items: Item[]): Item[] {
  const count = counter<string>();
  return items
    .map((item) => ({ item, turn: count(`${item.line}:${item.file}`) }))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}
