import { compareText, groupBy, isFailure, isKilled, percentOf, sum } from '@codedecay/core';
import type { Audit, AuditedFile, Mutant } from '@codedecay/core';
import type { AuditPlan } from '../audit/plan';
import type { Facts } from './facts';
import type { SourceViewer } from './findings';
import { linesByClass } from './lines';

/** `mutants` are those in scope, less the accepted ones. */
export function describeAudit(
  facts: Facts,
  audit: AuditPlan,
  mutants: Mutant[],
  source: SourceViewer,
  now: Date,
): Audit {
  const { plan, scope, judged } = facts;
  const mutantsIn = groupBy(mutants, ({ file }) => file);
  const files = facts.files
    .filter(({ change }) => plan.selection.projects.includes(change.project))
    .map(({ change: { file, project }, lines }): AuditedFile => {
      const count = (isCounted: (mutant: Mutant) => boolean) =>
        mutantsIn.get(file)?.filter(isCounted).length ?? 0;
      return {
        ...{ file, project, owners: audit.owners[file] ?? [], commits: audit.commits?.[file] ?? null },
        ...linesByClass(lines),
        mutants: {
          killed: count(isKilled),
          survived: count(({ status }) => status === 'survived'),
          unreached: count(({ status }) => status === 'no-coverage'),
          undecided: count(({ status }) => status === 'undecided'),
        },
        source: source.slice(file, 1, Infinity).join('\n'),
      };
    })
    .sort((a, b) => urgencyOf(b) - urgencyOf(a) || compareText(a.file, b.file));

  const all = sum(files, (file) => sum(Object.values(file.mutants), (count) => count));
  // The score of a part would show as a rise or a fall in the trend.
  const isWhole = !judged.some(({ evidence: { failure } }) => failure && isFailure(failure.status));
  const score =
    all > 0 && isWhole
      ? percentOf(
          sum(files, (file) => file.mutants.killed),
          all,
        )
      : null;
  return {
    files,
    idleTests: judged.flatMap(({ evidence }) => evidence.idleTests ?? []),
    history: [...audit.history, { commit: scope.head ?? '', date: now.toISOString(), score }],
  };
}

/** Each edit to a file is a chance to break a line that no test guards. */
function urgencyOf({ weak, uncovered, unmeasured, commits }: AuditedFile): number {
  return (weak.length + uncovered.length + unmeasured.length) * (1 + (commits ?? 0));
}
