import { owns, type Finding, type Report } from '@codedecay/core';
import type { Lanes } from '@codedecay/trials';
import type { Placement, RunRequest } from '../plan/plan-run';
import { Run } from '../run/run';
import type { LastRun } from './closed';
import type { TestFinder } from './test-finder';

const isOfMutant = ({ rule }: Finding) => rule === 'surviving-mutant' || rule === 'unreached-mutant';

/**
 * The last report, with the gaps that a saved source file now has against its nearest tests. The warm runner tells,
 * with no run for coverage. Nothing comes back where that takes as long as all tests do, as when the save breaks them.
 */
export async function withGapsOfSource(
  file: string,
  { workspace, plan, report }: LastRun,
  tests: TestFinder,
  { request, lanes, signal }: { request: RunRequest; lanes: Lanes; signal: AbortSignal },
): Promise<Report | undefined> {
  const check = plan.checks.find((one) => one.takesTargets && one.keyDigest && owns(one, file));
  const baseline = check && tests.baselineOf(check.project, tests.nearestTo(file, check.project));
  if (!check || !baseline) return undefined;

  const host: Placement = {
    select: () => ({ projects: [check.project], checks: [check.id], narrowed: true }),
    narrow: (key) => ({
      ...{ ...key, check: { ...key.check, cache: false }, addedTests: undefined, creditors: undefined },
      focus: key.focus?.[file] ? { [file]: key.focus[file] } : {},
    }),
  };
  const inTime = AbortSignal.any([signal, AbortSignal.timeout(2000 + baseline.durationMs)]);
  const run = await Run.apart(workspace, request, host, (planned) =>
    planned.collect(planned.selected, { lanes, signal: inTime, baseline }),
  );
  const { failure, isProvisional } = run.evidenceOf(check);
  if (failure || isProvisional) return undefined;
  const { findings, gaps = [] } = run.judgeAll().report;
  return {
    ...report,
    findings: [...findings.filter(isOfMutant), ...report.findings.filter((one) => one.file !== file)],
    gaps: [
      ...gaps.filter((gap) => gap.file === file),
      ...(report.gaps ?? []).filter((gap) => gap.file !== file),
    ],
  };
}
