import type { TextEdit } from '@codedecay/core';
import { wordsIn } from './names';

/** The way back for one statement, or one run of lines, within an edited function. */
export interface Step extends TextEdit {
  line: number;
  endLine: number;
}

/** A function with more edits than this has been written anew, and none of them means much by itself. */
const MOST_PARTS = 20;
const ASSIGNED = /^[;\s]*(?:const |let |var )?([^=()]*)=/;
const DECLARES = /^[;\s]*(const|let|var)\b|^\s*\w+(, \w+)* :=/;

/**
 * Sorts the steps of a function into parts that can be undone by themselves. Steps stay together where they
 * bring back the same name, move a statement, or add and take out neighbouring ones. Nothing comes back where there is only one part.
 */
export function partsOf(steps: Step[], text: string, whole: Omit<TextEdit, 'text'>): Step[][] {
  const present = wordsIn(text.slice(whole.start, whole.end));
  const needs = (user: Step, giver: Step) =>
    [...wordsIn(ASSIGNED.exec(giver.text)?.[1] ?? '')].some(
      (name) => !present.has(name) && wordsIn(user.text).has(name),
    );
  const isUnpaired = ({ start, end, text: old }: Step) => start === end || /^;?$/.test(old);
  const areNeighbours = (a: Step, b: Step) =>
    isUnpaired(a) && isUnpaired(b) && !text.slice(a.end, b.start).trim();
  const bare = (code: string) => code.replace(/[\s;]/g, '');
  const hasMoved = (from: Step, to: Step) =>
    from.start === from.end && bare(from.text) === bare(text.slice(to.start, to.end));
  const holds = (outer: Step, inner: Step) =>
    outer !== inner && outer.start < inner.end && inner.start < outer.end;

  let parts: Step[][] = [];
  const outermost = steps.filter(
    (step) => !steps.some((other) => holds(other, step) && other.end - other.start > step.end - step.start),
  );
  for (const step of outermost.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const isKin = (part: Step[]) =>
      part.some(
        (other) =>
          needs(step, other) || areNeighbours(other, step) || hasMoved(other, step) || hasMoved(step, other),
      );
    parts = [...parts.filter((part) => !isKin(part)), [...parts.filter(isKin).flat(), step]];
  }
  // A declaration that only comes or goes is nothing without the code that uses it.
  const isBare = ({ start, end, text: old }: Step) =>
    start === end ? DECLARES.test(old) : /^;?$/.test(old) && DECLARES.test(text.slice(start, end));
  const own = parts.filter((part) => !part.every(isBare));
  return own.length > 1 && own.length <= MOST_PARTS ? own : [];
}

export function linesOfPart(part: Step[]): Pick<Step, 'line' | 'endLine'> {
  return {
    line: Math.min(...part.map(({ line }) => line)),
    endLine: Math.max(...part.map(({ endLine }) => endLine)),
  };
}
