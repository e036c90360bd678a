import type { Suite } from '@codedecay/core';
import { combineResults, withRetries, type SuiteResult } from '@codedecay/suites';
import type { Baseline } from './context';
import { idOfSuite } from './trace/trace';
import type { Traced } from './trace/watch';

/** Runs suites one after the other, with no fault in them. What they saw together is what trials start from. */
export async function runSuites(
  suites: Suite[],
  retries: number,
  run: (suite: Suite) => Promise<Traced>,
): Promise<SuiteResult & Baseline & { bySuite: Map<Suite, SuiteResult> }> {
  const started = performance.now();
  const bySuite = new Map<Suite, SuiteResult>();
  const traces: Baseline['traces'] = {};
  for (const suite of suites) {
    const once = async () => {
      const { trace = null, typeCheck, ...result } = await run(suite);
      traces[idOfSuite(suite)] = trace;
      return result;
    };
    bySuite.set(suite, await withRetries(suite.name, retries, once));
  }
  return {
    ...combineResults([...bySuite.values()]),
    bySuite,
    traces,
    durationMs: performance.now() - started,
  };
}
