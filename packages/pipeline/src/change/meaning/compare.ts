import { isFunction, memoize, type SyntaxNode } from '@codedecay/core';
import { diffArrays } from 'diff';
import { isDeclaration, isMovable, nameOf } from './declarations';
import type { Shape } from './shape';

/** One piece of code in both versions. */
export interface Pair {
  was: Shape;
  now: Shape;
}

/** Code that was added, removed or replaced. */
export interface Difference extends Partial<Pair> {
  /** Only the node itself differs, as in its operator, and not what it holds. */
  isOwn?: boolean;
  /** Today's neighbours of removed code. */
  before?: SyntaxNode;
  after?: SyntaxNode;
  /** What holds it in both versions, from the top-level statement inwards. */
  within: Pair[];
}

export interface Comparison {
  differences: Difference[];
  /** Declarations that have only changed places within their list. */
  moved: Shape[];
  /** Declarations that are alike under another name. */
  renamed: (Pair & { within: Pair[] })[];
}

/** Beyond these, two lists are too unlike for their parts to be worth pairing. */
const MOST_EDITS = 2000;
const MOST_PAIRS = 2500;

/** Finds the smallest pieces in which two versions of a script differ. */
export function compare(was: Shape[], now: Shape[]): Comparison {
  const found: Comparison = { differences: [], moved: [], renamed: [] };

  function compareShapes(pair: Pair, outer: Pair[]): void {
    if (pair.was.id === pair.now.id) return;
    const isLeaf = Object.keys({ ...pair.was.slots, ...pair.now.slots }).length === 0;
    if (isLeaf || pair.was.node.type !== pair.now.node.type)
      return void found.differences.push({ ...pair, within: outer });
    const within = [...outer, pair];
    if (pair.was.label !== pair.now.label) found.differences.push({ ...pair, isOwn: true, within });
    for (const slot of Object.keys({ ...pair.was.slots, ...pair.now.slots }))
      compareLists(pair.was.slots[slot] ?? [], pair.now.slots[slot] ?? [], within);
  }

  function compareLists(old: Shape[], today: Shape[], within: Pair[]): void {
    const gaps = gapsBetween(old, today);
    const [removed, added] = [
      new Set(gaps.flatMap((gap) => gap.removed)),
      new Set(gaps.flatMap((gap) => gap.added)),
    ];
    const take = (pair: Pair) => {
      removed.delete(pair.was);
      added.delete(pair.now);
      compareShapes(pair, within);
    };

    const byName = new Map(
      [...removed].filter(({ node }) => isMovable(node)).map((shape) => [keyOf(shape), shape]),
    );
    for (const shape of [...added].filter(({ node }) => isMovable(node))) {
      const twin = byName.get(keyOf(shape));
      if (!twin || !removed.has(twin)) continue;
      if (twin.id === shape.id) found.moved.push(shape);
      take({ was: twin, now: shape });
    }
    for (const gap of gaps) {
      const pairs = pairsIn(
        gap.removed.filter((one) => removed.has(one)),
        gap.added.filter((one) => added.has(one)),
      );
      for (const pair of pairs) {
        const isRenamed = isDeclaration(pair.now.node) && nameOf(pair.was.node) !== nameOf(pair.now.node);
        if (isRenamed && isDeclaration(pair.was.node)) found.renamed.push({ ...pair, within });
        take(pair);
      }
      for (const shape of gap.removed.filter((one) => removed.has(one))) {
        const last = pairs.findLast((pair) => (pair.was.node.start ?? 0) < (shape.node.start ?? 0))?.now;
        const { before, after } = last
          ? { before: last.node, after: today[today.indexOf(last) + 1]?.node }
          : gap;
        found.differences.push({ was: shape, before, after, within });
      }
      for (const shape of gap.added) if (added.has(shape)) found.differences.push({ now: shape, within });
    }
  }

  compareLists(was, now, []);
  return found;
}

/** A getter and a setter share a name. */
function keyOf({ node }: Shape): string {
  return [
    nameOf(node),
    isFunction(node) && 'kind' in node && node.kind,
    'static' in node && node.static,
  ].join();
}

interface Gap extends Pick<Difference, 'before' | 'after'> {
  removed: Shape[];
  added: Shape[];
}

function gapsBetween(old: Shape[], today: Shape[]): Gap[] {
  const idsOf = (shapes: Shape[]) => shapes.map(({ id }) => id);
  const parts = diffArrays(idsOf(old), idsOf(today), { maxEditLength: MOST_EDITS });
  if (!parts) return [{ removed: old, added: today }];
  const gaps: Gap[] = [];
  let [from, to] = [0, 0];
  let gap: Gap | undefined;
  for (const { added, removed, count } of parts) {
    if (!added && !removed) gap = undefined;
    else if (!gap)
      gaps.push((gap = { removed: [], added: [], before: today[to - 1]?.node, after: today[to]?.node }));
    if (removed) gap?.removed.push(...old.slice(from, from + count));
    if (added) gap?.added.push(...today.slice(to, to + count));
    if (!added) from += count;
    if (!removed) to += count;
  }
  return gaps;
}

/** Pairs what took another's place with it, in order. Two declarations must be alike to count as one. */
function pairsIn(removed: Shape[], added: Shape[]): Pair[] {
  const [was, now] = [removed[0], added[0]];
  const areOthers = (a: Shape, b: Shape) => isDeclaration(b.node) && nameOf(a.node) !== nameOf(b.node);
  if (was && now && removed.length + added.length === 2 && !areOthers(was, now)) return [{ was, now }];
  if (removed.length * added.length > MOST_PAIRS) return [];

  const partsOf = memoize((shape: Shape) => new Set(idsIn(shape)));
  const likeness = (a: Shape, b: Shape) => {
    if (a.node.type !== b.node.type) return 0;
    if (nameOf(b.node) !== undefined && nameOf(a.node) === nameOf(b.node)) return 1;
    const shared = [...partsOf(a)].filter((id) => partsOf(b).has(id)).length;
    return (2 * shared) / (partsOf(a).size + partsOf(b).size) - (areOthers(a, b) ? 0.2 : 0);
  };
  const candidates = removed
    .flatMap((a, from) => added.map((b, to) => ({ was: a, now: b, from, to, score: likeness(a, b) })))
    .filter(({ score }) => score >= 0.4)
    .sort((a, b) => b.score - a.score);
  const chosen: typeof candidates = [];
  for (const one of candidates)
    if (chosen.every(({ from, to }) => (from - one.from) * (to - one.to) > 0)) chosen.push(one);
  return chosen.sort((a, b) => a.to - b.to).map(({ was, now }) => ({ was, now }));
}

function idsIn({ id, slots }: Shape): number[] {
  return [id, ...Object.values(slots).flat().flatMap(idsIn)];
}
