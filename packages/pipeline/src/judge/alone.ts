import type { Check, Evidence, Report } from '@codedecay/core';
import { emptyPlan } from '../run/start';
import { readScope } from '../scope';
import type { Workspace } from '../workspace/workspace';
import { judge } from './judge';

/** Judges one check's evidence by itself, with everything in scope. */
export async function judgeAlone(
  { root, projects, config }: Workspace,
  check: Check,
  evidence: Evidence,
  rerun: string,
): Promise<Report> {
  const planned = {
    ...check,
    focused: false,
    keyFile: '',
    evidenceFolder: '',
    keyDigest: evidence.key,
    rerun,
    toolVersion: Object.values(check.versions)[0],
  };
  const plan = {
    ...emptyPlan({ lockId: '', rerun: () => rerun }),
    runId: evidence.runId,
    projects,
    checks: [planned],
  };
  const scope = await readScope(root, projects, config.gate, {});
  return judge({
    root,
    plan,
    scope,
    checks: [planned],
    results: new Map([[check.id, evidence]]),
    now: new Date(),
  }).report;
}
