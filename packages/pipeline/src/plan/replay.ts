import { groupBy, unique, type Check, type GateSettings } from '@codedecay/core';

export const REPLAY = 'replay';

/** A replay for each coverage check whose suites we run ourselves. It runs as that check does. */
export function planReplays(checks: Check[], { lost }: GateSettings): Check[] {
  if (lost === 'off') return [];
  const mutating = groupBy(
    checks.filter(({ takesTargets }) => takesTargets),
    ({ project }) => project,
  );
  return checks
    .filter(({ evidenceKind, suites }) => evidenceKind === 'coverage' && suites.length > 0)
    .map((coverage) => {
      const mutation = mutating.get(coverage.project) ?? [];
      return {
        ...coverage,
        id: `${coverage.project}:${REPLAY}`,
        kind: REPLAY,
        adapter: REPLAY,
        name: 'Replay',
        evidenceKind: 'test',
        plan: undefined,
        mutation: mutation.length > 0 ? mutation.map(({ adapter, plan }) => ({ adapter, plan })) : undefined,
        credits: undefined,
        timeoutMs: Math.max(coverage.timeoutMs, ...mutation.map(({ timeoutMs }) => timeoutMs)),
        ownTimeout: false,
        inputs: unique([coverage, ...mutation].flatMap(({ inputs }) => inputs)),
        outputs: [],
        versions: Object.assign({}, ...[coverage, ...mutation].map(({ versions }) => versions)),
        thresholds: { advisory: lost === 'warn' },
      };
    });
}
