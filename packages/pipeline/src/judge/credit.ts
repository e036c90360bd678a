import {
  groupBy,
  isFailure,
  listSome,
  memoize,
  type Check,
  type Evidence,
  type FileCoverage,
  type Remark,
} from '@codedecay/core';
import type { Scope } from '../change/scope';
import { creditorFinder } from '../plan/owners';
import type { RunPlan } from '../plan/run-plan';

export interface Judged<Planned extends Check = Check> {
  check: Planned;
  evidence: Evidence;
}

/** What the tests of other projects ran. */
export interface Credit {
  files: Map<string, { check: Check; coverage: FileCoverage }[]>;
  /** Whether tests that may run a project's lines broke, so that they prove nothing either way. */
  hasBroken(project: string): boolean;
  /**
   * A finding that tests outside this verdict could mend is left to the verdict that has them: the run's
   * end, or the merge of its shards. Where none is coming, it stays failing and says what to run.
   */
  settle(remark: Remark, rerun: string): Remark;
}

export function gatherCredit(plan: RunPlan, scope: Scope, judged: Judged[], isPart: boolean): Credit {
  const evidenceOf = new Map(judged.map(({ check, evidence }) => [check.id, evidence]));
  const creditorsOf = creditorFinder(plan.checks);
  const absent = memoize((project: string) => creditorsOf(project).filter(({ id }) => !evidenceOf.has(id)));
  const selected = new Set(plan.selection.checks);

  return {
    files: creditedFiles(judged),
    hasBroken: (project) => creditorsOf(project).some(({ id }) => hasBroken(evidenceOf.get(id))),
    settle(remark, rerun) {
      const waiting =
        remark.isCreditable && remark.failing && remark.file ? absent(scope.projectOf(remark.file)) : [];
      if (waiting.length === 0) return remark;
      const others = `The tests of ${listSome(waiting.map(({ project }) => project))} may`;
      const endsWithThem =
        isPart && plan.selection.isJudgedWhole && waiting.every(({ id }) => selected.has(id));
      const withCaveat = (caveat: string) => ({ ...remark, caveat, message: `${remark.message} ${caveat}` });
      if (!plan.shard && !endsWithThem)
        return withCaveat(`${others}, and were not part of this run. Run: ${rerun}`);
      const decider = plan.shard ? 'merge of the shards' : 'end of the run';
      return {
        ...withCaveat(`${others}: the ${decider} decides.`),
        failing: false,
        isDeferred: true,
        severity: 'info',
      };
    },
  };
}

export function creditedFiles(judged: Judged[]): Credit['files'] {
  const given = judged.flatMap(({ check, evidence }) =>
    Object.entries(evidence.coverage?.credited ?? {}).map(([file, coverage]) => ({ file, check, coverage })),
  );
  return groupBy(given, ({ file }) => file);
}

export function hasBroken(evidence?: Evidence): boolean {
  return evidence?.failure !== undefined && isFailure(evidence.failure.status);
}
