import { fileKindOf, groupBy, memoize, parseScript, unique } from '@codedecay/core';
import { attempt, type Attempt, type Tester } from './attempt';
import type { Controls } from './controls';
import { applyEdits, extentOf, placeOf, type Fault } from './fault';
import { loadSpotsOf, Probes, spotBefore, type Hit } from './probes';

/** The test files that run a fault's code. With `isOpen`, others may run it too. */
export interface Reach {
  files: string[];
  isOpen: boolean;
}

/** What one run of a suite with probes shows. */
export interface Survey {
  run: Attempt;
  /** Only some test files ran, so it cannot tell that no other reaches a fault. */
  isPartial: boolean;
  loadersOf(file: string): Reach;
  reachOf(fault: Fault): Reach | 'unloaded' | 'no-coverage';
  /** Whether a probe at the top of this file is heard, and upsets no test. */
  hearsLoad(file: string): boolean;
}

export type TextOf = (file: string) => string;

/**
 * Runs the suite once, with a probe before each fault and at the top of each of their files. `only` are the
 * test files to begin with: unless they all pass, the whole suite runs after all.
 */
export async function survey(
  tester: Tester,
  controls: Controls,
  faults: Fault[],
  textOf: TextOf,
  only?: string[],
): Promise<Survey> {
  const probes = new Probes(tester);
  let count = 0;
  const probeOf = new Map<string, number>();
  const overlay: Record<string, string> = {};

  for (const [file, own] of groupBy(faults, (fault) => fault.file)) {
    const text = textOf(file);
    const tree = parseScript(file, text);
    const tops = loadSpotsOf(file, text, tree);
    if (!tree || tops.length === 0) continue;
    const top = count++;
    const edits = tops.flatMap((spot) => probes.at(spot, top));
    const probeAt = memoize((spot: string) => {
      edits.push(...probes.at(JSON.parse(spot), count));
      return count++;
    });
    probeOf.set(file, top);
    for (const fault of own) {
      const spot = spotBefore(tree, extentOf(fault));
      probeOf.set(placeOf(fault), spot ? probeAt(JSON.stringify(spot)) : top);
    }
    overlay[file] = applyEdits(text, edits);
  }

  const run = await (count > 0 ? attempt(tester, overlay, { files: only }) : controls.of(only));
  controls.notePassed(run);
  const isClean = run.failing.length === 0;
  if (only && !isClean) return survey(tester, controls, faults, textOf);
  if (!isClean) await controls.of();
  const upsetsTests = run.failing.some((test) => controls.isSteady(test));
  const hits = groupBy(probes.hits(), ({ probe }) => probe);
  const hitsOf = (place: string) => hits.get(probeOf.get(place) ?? -1) ?? [];

  return {
    run,
    isPartial: only !== undefined,
    loadersOf: memoize((file: string) => reachFrom(hitsOf(file), run, tester)),
    hearsLoad: (file) => !upsetsTests && hitsOf(file).length > 0,
    reachOf: memoize((fault: Fault) => {
      const reach = reachFrom(hitsOf(placeOf(fault)), run, tester);
      // Tests that failed may have stopped short of a probe.
      if (!isClean || !probeOf.has(placeOf(fault))) return { ...reach, isOpen: true };
      return hitsOf(placeOf(fault)).length > 0
        ? reach
        : hitsOf(fault.file).length > 0
          ? 'no-coverage'
          : 'unloaded';
    }),
  };
}

export function reachFrom(hits: Hit[], run: Attempt, { context }: Tester): Reach {
  const named = new Set(run.tests.flatMap(({ file }) => file ?? []));
  const placed = (path: string) => context.fromMirror(decodeURI(path.replace(/^file:\/\//, '')));
  const isTest = (file: string) =>
    named.size > 0 ? named.has(file) : fileKindOf(file, context.check.root) === 'test';
  // A process that a test starts has a main file of its own, which is no test.
  const exact = hits.map(({ file }) => file && placed(file)).map((file) => file && isTest(file) && file);
  const hinted = hits.flatMap(({ callers = [] }) => callers.flatMap((path) => placed(path) ?? []));
  return {
    files: unique([...exact.flatMap((file) => file || []), ...hinted.filter(isTest)]).sort(),
    isOpen: !exact.every(Boolean),
  };
}
