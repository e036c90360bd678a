/** Whether too few of some lines or mutants are good. Up to `slack` bad ones never are too many. */
export function misses(good: number, all: number, percent: number, slack = 0): boolean {
  return all - good > slack && good * 100 < percent * all - 1e-9;
}

/** How many more would have to be good. */
export function shortfallOf(good: number, all: number, percent: number, slack = 0): number {
  return Math.max(0, Math.min(all - slack, Math.ceil((percent * all) / 100 - 1e-9)) - good);
}
