import type { StrykerPlan } from '@codedecay/adapters';
import { unique, type Check, type GateSettings } from '@codedecay/core';

export const REPLAY = 'replay';

export interface ReplayPlan {
  /** Present where mutation is on, and we can choose its targets. */
  stryker?: StrykerPlan;
}

/** A replay for each coverage check whose Jest or Vitest we drive ourselves. It runs as that check does. */
export function planReplays(checks: Check[], { lost }: GateSettings): Check[] {
  if (lost === 'off') return [];
  const byId = new Map(checks.map((check) => [check.id, check]));
  return checks.flatMap((coverage) => {
    if (coverage.adapter !== 'coverage' || coverage.suites.length === 0) return [];
    const stryker = byId.get(`${coverage.project}:stryker`);
    const mutation = (stryker?.plan as StrykerPlan | undefined)?.mode === 'driven' ? stryker : undefined;
    return {
      ...coverage,
      id: `${coverage.project}:${REPLAY}`,
      kind: REPLAY,
      adapter: REPLAY,
      name: 'Replay',
      evidenceKind: 'test',
      plan: {
        stryker: mutation?.plan as StrykerPlan | undefined,
      } satisfies ReplayPlan,
      timeoutMs: Math.max(coverage.timeoutMs, mutation?.timeoutMs ?? 0),
      ownTimeout: false,
      inputs: unique([...coverage.inputs, ...(mutation?.inputs ?? [])]),
      outputs: [],
      credits: undefined,
      versions: { ...coverage.versions, ...mutation?.versions },
      thresholds: { advisory: lost === 'warn' },
    };
  });
}
