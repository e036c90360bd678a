import type { Remark } from '@codedecay/core';
import type { Item } from '../facts';

/** Whether a test gets there may change while the code stays, and the excuse is for the code. */
const SAME_AS: Record<string, string> = { partial: 'uncovered', 'unreached-mutant': 'surviving-mutant' };

/** What can be accepted of a remark, each by itself: its lines, or else the remark. */
export function itemsOf(remark: Remark): Item[] {
  const { rule, file, unrun, parts } = remark;
  return parts ?? unrun?.map((line) => ({ rule, file, line })) ?? [remark];
}

/** Tells an item from the others on its line. */
export function traitOf({ rule, identity = '' }: Item): string {
  return `${SAME_AS[rule] ?? rule} ${identity}`.trim();
}

/** Tells an item from all others of one run. */
export function keyOf(item: Item): string {
  return JSON.stringify([item.file, item.line, item.column, traitOf(item)]);
}
