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
  const all = tools.flatMap(({ assessments }) => assessments);
  // Code that no test runs has mutants too, so what coverage needs may be enough for mutation.
  for (const { kind, shortfalls = {} } of all.toSorted(
    (a, b) => Number(b.kind === 'coverage') - Number(a.kind === 'coverage'),
  )) {
    for (const [project, shortfall] of Object.entries(shortfalls)) {
      const own = failing.filter(({ gap }) => gap.project === project);
      const sizeOf = (one: Formed) => countIn(one, COUNTED[kind] ?? []);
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

/** A line that has run in part counts against a threshold only where that fails it. */
function countIn({ items, findings }: Formed, rules: string[]): number {
  const fails = (line?: number) =>
    findings.some((one) => one.rule === 'partial' && one.line === line && one.failing);
  return items.filter(
    ({ item }) => rules.includes(item.rule) && (item.rule !== 'partial' || fails(item.line)),
  ).length;
}
