import { sum, type ToolVerdict } from '@codedecay/core';
import type { Formed } from '.';

/** The rules whose lines or mutants each kind of threshold counts. */
const COUNTED: Partial<Record<string, string[]>> = {
  coverage: ['uncovered', 'partial'],
  mutation: ['surviving-mutant', 'unreached-mutant', 'undecided'],
};

/** A threshold is met by its largest gaps. Any other failing gap has to be closed itself. */
export function countMustClose(formed: Formed[], tools: ToolVerdict[]): number | undefined {
  const failing = formed.filter(({ gap }) => gap.failing);
  const rules = Object.values(COUNTED).flat();
  const needed = new Set(
    failing.filter(({ findings }) => findings.some((one) => one.failing && !rules.includes(one.rule))),
  );
  for (const { kind, shortfalls = {} } of tools.flatMap(({ assessments }) => assessments)) {
    for (const [project, shortfall] of Object.entries(shortfalls)) {
      const own = failing.filter(({ gap }) => gap.project === project);
      const sizeOf = ({ items }: Formed) =>
        items.filter(({ item }) => COUNTED[kind]?.includes(item.rule)).length;
      let left =
        shortfall -
        sum(
          own.filter((one) => needed.has(one)),
          sizeOf,
        );
      for (const one of own.filter((other) => !needed.has(other)).sort((a, b) => sizeOf(b) - sizeOf(a))) {
        if (left > 0 && sizeOf(one) > 0) needed.add(one);
        left -= sizeOf(one);
      }
    }
  }
  return failing.length > 0 ? needed.size || failing.length : undefined;
}
