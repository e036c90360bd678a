import { isKilled, readOwnText, sha256, type Gap, type Mutant, type Report } from '@codedecay/core';
import { gapsOf } from '@codedecay/report';
import type { Lanes } from '@codedecay/trials';
import { Bench } from '../agent/bench';
import type { RunPlan } from '../plan/run-plan';
import type { Workspace } from '../workspace/workspace';
import type { TestFinder } from './test-finder';

export interface LastRun {
  workspace: Workspace;
  plan: RunPlan;
  report: Report;
}

/** The gaps whose every fault a saved test file now kills. The warm runner tells, with no run for coverage. */
export function gapsClosedBy(
  testFile: string,
  { workspace, plan, report }: LastRun,
  tests: TestFinder,
  options: { lanes: Lanes; signal: AbortSignal },
): Promise<Gap[]> {
  return Bench.use(workspace, report, { ...options, plan }, async (bench) => {
    const check = bench.checkOf(testFile);
    const control = check && tests.baselineOf(check.project, [testFile]);
    if (!check || !control) return [];

    const isCurrent = ({ file = '', sourceDigest }: Gap) =>
      sha256(readOwnText(workspace.folder.path(file)) ?? '') === sourceDigest;
    const gaps = gapsOf(report).filter(
      (gap) =>
        !gap.unrun && gap.faults.length > 0 && gap.faults.every(({ edits }) => edits) && isCurrent(gap),
    );
    const faults = gaps.flatMap((gap) =>
      gap.faults.map(({ line = 1, edits = [] }) => ({ gap, file: gap.file ?? '', line, edits })),
    );
    const decisions = await bench.decide({ check, files: [testFile], overlay: {} }, control, faults, {
      onlyKills: true,
    });
    return gaps.filter((gap) =>
      faults.every((fault) => fault.gap !== gap || isKilled(decisions.get(fault) as Mutant)),
    );
  });
}
