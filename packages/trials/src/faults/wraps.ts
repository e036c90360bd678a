import type { TextEdit } from '@codedecay/core';
import type { Fault, Wrap } from './fault';

/** All faults of one file behind switches, each under its number. */
export interface Switched {
  text: string;
  /** For each fault, the number that the hook hears when its code is reached. */
  numbers: Map<Fault, number>;
  /** The faults that their number also switches on. */
  switchable: Set<Fault>;
  /** Those whose value or effect may outlast a pass. */
  lasting?: Fault[];
}

export function insert(at: number, text: string): TextEdit {
  return { start: at, end: at, text };
}

/**
 * At one offset, what ends there closes from the inside out, and then what starts there opens from the outside in.
 * Of two wraps around the same part, a block is the outer, or else the earlier.
 */
export function nested(wraps: Wrap[]): TextEdit[] {
  const isBlock = ({ before }: Wrap) => Number(before.startsWith('{'));
  const outerFirst = wraps.toSorted((a, b) => a.start - b.start || b.end - a.end || isBlock(b) - isBlock(a));
  return [
    ...outerFirst.toReversed().map(({ end, after }) => insert(end, after)),
    ...outerFirst.map(({ start, before }) => insert(start, before)),
  ];
}
