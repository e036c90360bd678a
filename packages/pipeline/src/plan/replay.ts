import { unique, type Check, type GateSettings } from '@codedecay/core';

export const REPLAY = 'replay';

/** A replay for each coverage check whose suites we run ourselves. It runs as that check does. */
export function planReplays(checks: Check[], { lost }: GateSettings): Check[] {
  if (lost === 'off') return [];
  const mutating = new Map(
    checks.filter(({ takesTargets }) => takesTargets).map((check) => [check.project, check]),
  );
  return checks
    .filter(({ evidenceKind, suites }) => evidenceKind === 'coverage' && suites.length > 0)
    .map((coverage) => {
      const mutation = mutating.get(coverage.project);
      return {
        ...coverage,
        id: `${coverage.project}:${REPLAY}`,
        kind: REPLAY,
        adapter: REPLAY,
        name: 'Replay',
        evidenceKind: 'test',
        plan: undefined,
        mutation: mutation && { adapter: mutation.adapter, plan: mutation.plan },
        credits: undefined,
        timeoutMs: Math.max(coverage.timeoutMs, mutation?.timeoutMs ?? 0),
        ownTimeout: false,
        inputs: unique([...coverage.inputs, ...(mutation?.inputs ?? [])]),
        outputs: [],
        versions: { ...coverage.versions, ...mutation?.versions },
        thresholds: { advisory: lost === 'warn' },
      };
    });
}
