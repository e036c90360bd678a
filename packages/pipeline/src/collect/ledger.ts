import type { Evidence, Folder } from '@codedecay/core';
import { InputReader } from '@codedecay/trials';
import type { PlannedCheck, RunPlan } from '../plan/run-plan';
import { readEvidence } from './evidence-file';

/** The evidence that a run has so far, whichever process has made it or taken it from a cache. */
export class Ledger {
  private readonly reader: InputReader;
  private readonly selected: Map<string, PlannedCheck>;

  constructor(
    private readonly workspace: Folder,
    private readonly plan: RunPlan,
  ) {
    this.reader = new InputReader(workspace.workspaceRoot);
    this.selected = new Map(
      plan.checks.filter(({ keyDigest }) => keyDigest).map((check) => [check.id, check]),
    );
  }

  /** Nothing comes back for what has to be collected, or collected again. */
  evidenceOf(id: string): Evidence | undefined {
    const evidence = this.stored(id);
    return evidence && !this.isStale(evidence) ? evidence : undefined;
  }

  /** A cache has given it back although it was not final, or its tests would now read something else. */
  isStale({ check, key, runId, awaits, isProvisional, traces = {}, inputs = [] }: Evidence): boolean {
    // Nx 22.3 hashes no output that git ignores, and so gives back the evidence of another key.
    if (key !== this.selected.get(check)?.keyDigest) return true;
    if (runId === this.plan.runId) return awaits?.every((id) => this.stored(id)) ?? false;
    return (
      isProvisional || [...Object.values(traces), ...inputs].some((one) => one && !this.reader.holds(one))
    );
  }

  /** Its tests must not be started by anyone else: what they need first has failed, or has yet to run. */
  isAwaited(id: string): boolean {
    const needsOthers = this.selected.get(id)?.dependsOn.length;
    return Boolean(this.plan.selection.isJudgedWhole && needsOthers && !this.stored(id));
  }

  /** The coverage that a check's trials start from, where it is still lacking and can be collected with it. */
  lackedBy({ project, suites, dependsOn }: PlannedCheck): PlannedCheck | undefined {
    const coverage = this.selected.get(`${project}:coverage`);
    const isReady =
      suites.length > 0 &&
      coverage?.suites.length &&
      coverage.dependsOn.every((one) => dependsOn.includes(one));
    return isReady && !this.evidenceOf(coverage.id) ? coverage : undefined;
  }

  private stored(id: string): Evidence | undefined {
    const check = this.selected.get(id);
    const evidence = check && readEvidence(this.workspace.path(check.evidenceFolder));
    return typeof evidence === 'object' && evidence.key === check?.keyDigest ? evidence : undefined;
  }
}
