import { join } from 'node:path';
import { messageOf, WORKSPACE_PROJECT } from '@codedecay/core';
import type { Verdict } from '@codedecay/report';
import { readEvidence } from '../collect/evidence-file';
import { judge, type Trial } from '../judge/judge';
import { isAgent, measuresLines } from '../plan/create-check';
import { readScope, type Scope } from '../scope';
import type { PlannedCheck, RunPlan } from './run-plan';

/** Judges a run, or parts of it, on one diff that it takes for itself. Each evidence file is read once. */
export interface Judge {
  /** The whole run. */
  run(): Verdict;
  /** Some projects' gates: their own checks, and the workspace's coverage and mutation on their files. */
  projects(names: string[]): Verdict;
  /** One check alone. */
  check(check: PlannedCheck): Verdict;
}

export async function openJudge(root: string, given: RunPlan): Promise<Judge> {
  const { plan, scope } = await scopeOf(root, given);
  const results: Trial['results'] = new Map();
  const selected = new Set(plan.selection.checks);

  function judgeChecks(checks: PlannedCheck[], only?: string[]): Verdict {
    for (const { id, evidenceFolder } of checks) {
      if (typeof results.get(id) !== 'object') results.set(id, readEvidence(join(root, evidenceFolder)));
    }
    return judge({ root, plan, scope, checks, results, only, now: new Date() });
  }
  const gatedBy = (names: string[]) => (check: PlannedCheck) =>
    !isAgent(check) &&
    (names.includes(check.project) || (check.project === WORKSPACE_PROJECT && measuresLines(check)));

  return {
    run: () => judgeChecks(plan.checks.filter(({ id }) => selected.has(id))),
    projects: (names) => judgeChecks(plan.checks.filter(gatedBy(names)), names),
    check: (check) => judgeChecks([check], [check.project]),
  };
}

async function scopeOf(root: string, plan: RunPlan): Promise<{ plan: RunPlan; scope: Scope }> {
  try {
    return { plan, scope: await readScope(root, plan.projects, plan.config.gate, plan.error ? {} : plan) };
  } catch (error) {
    if (plan.error) throw error;
    return scopeOf(root, { ...plan, error: messageOf(error) });
  }
}
