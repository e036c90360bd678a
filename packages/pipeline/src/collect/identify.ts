import type { Collected } from '@codedecay/adapters';
import { counter, memoize, sha256, splitLines, type Mutant } from '@codedecay/core';

/** Gives tests and mutants ids that hold no line number, so that they outlive edits around them. */
export function identified(collected: Collected, textOf: (file: string) => string | undefined): Collected {
  const linesOf = memoize((file: string) => splitLines(textOf(file) ?? ''));
  const traitsOf = ({ file, line, column = 0, mutator, replacement, description }: Mutant) => {
    const text = linesOf(file)[line - 1] ?? '';
    return [file, text.trim(), column && column - text.search(/\S/), mutator, replacement ?? description];
  };
  return {
    ...collected,
    tests: collected.tests && withIds(collected.tests, ({ file, name }) => [file, name]),
    edits: collected.edits && withIds(collected.edits, traitsOf),
    mutants: collected.mutants && withIds(collected.mutants, traitsOf),
  };
}

/** Namesakes are told apart by their order in their file. */
function withIds<Item extends { line?: number }>(
  items: Item[],
  traitsOf: (item: Item) => unknown[],
): (Item & { id: string })[] {
  const count = counter<string>();
  const ids = new Map<Item, string>();
  for (const item of items.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0))) {
    const traits = JSON.stringify(traitsOf(item));

    ids.set(item, sha256(`${traits}${count(traits)}`).slice(0, 16));
  }
  return items.map((item) => ({ ...item, id: ids.get(item) ?? '' }));
}
