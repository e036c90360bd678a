export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

export function sum<Item>(items: Iterable<Item>, valueOf: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += valueOf(item);
  return total;
}

/** Remembers a function's result for each argument. */
export function memoize<Key, Value>(
  compute: (key: Key) => Value,
  idOf: (key: Key) => unknown = (key) => key,
): (key: Key) => Value {
  const known = new Map<unknown, Value>();
  return (key) => {
    const id = idOf(key);
    if (!known.has(id)) known.set(id, compute(key));
    return known.get(id) as Value;
  };
}

export function lazy<Value>(compute: () => Value): () => Value {
  const remembered = memoize(compute);
  return () => remembered(undefined);
}

/** Orders text the same way in every locale, so that reports and cache keys agree between machines. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Tells how often it has been given a key, this time included. */
export function counter<Key>(): (key: Key) => number {
  const counts = new Map<Key, number>();
  return (key) => counts.set(key, (counts.get(key) ?? 0) + 1).get(key) ?? 0;
}
