import { outlineOf, splitLines, type Outline } from '@codedecay/core';

/** A function in a language that we do not parse, with its whole lines. */
export type TextFunction = NonNullable<Outline['functions']>[number] & { lines: string[] };

export function functionsIn(file: string, text: string): TextFunction[] {
  const lines = splitLines(text);
  return (outlineOf(file, text).functions ?? []).map((one) => ({
    ...one,
    lines: lines.slice(one.first - 1, one.last),
  }));
}

/**
 * Finds the base's version of today's functions. Namesakes, such as overloads and the methods of several
 * types, go by likeness. So does a function that has taken the place of one whose name is gone.
 */
export function pairFunctions(old: TextFunction[], today: TextFunction[]): Map<TextFunction, TextFunction> {
  const namesOf = (some: TextFunction[]) => new Set(some.map(({ name }) => name));
  const [oldNames, names] = [namesOf(old), namesOf(today)];
  const candidates = today.flatMap((now) =>
    old.flatMap((was) => {
      const mayBeRenamed = !names.has(was.name) && !oldNames.has(now.name);
      if ((was.name !== now.name && !mayBeRenamed) || indentOf(was) !== indentOf(now)) return [];
      const score = likeness(was, now);
      return was.name === now.name || score > 0.5 ? { was, now, score } : [];
    }),
  );
  const [pairs, taken] = [new Map<TextFunction, TextFunction>(), new Set<TextFunction>()];
  for (const { was, now } of candidates.sort((a, b) => b.score - a.score)) {
    if (pairs.has(now) || taken.has(was)) continue;
    pairs.set(now, was);
    taken.add(was);
  }
  return pairs;
}

const indentOf = ({ lines: [first = ''] }: TextFunction) => first.search(/\S/);

function likeness(was: TextFunction, now: TextFunction): number {
  const old = new Set(was.lines.map((line) => line.replace(was.name, now.name).trim()));
  const today = new Set(now.lines.map((line) => line.trim()));
  return (2 * [...today].filter((line) => old.has(line)).length) / (old.size + today.size);
}
