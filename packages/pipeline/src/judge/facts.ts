import { addedLines, groupBy, lazy, WORKSPACE_PROJECT, type Check, type FileCoverage } from '@codedecay/core';
import type { RunPlan } from '../run/run-plan';
import type { Scope } from '../scope';
import { classifyLines, mergeCoverage, type Judged, type JudgedFile } from './lines';

/** What the checks of one verdict know together. */
export interface Facts {
  plan: RunPlan;
  scope: Scope;
  judged: Judged[];
  merged: Map<string, FileCoverage>;
  /** The changed source files, with each line's class. */
  files: JudgedFile[];
  /** Those of them that a check keeps. */
  filesOf(check: Check): JudgedFile[];
  /** Whether a line, or without one any part of the file, is in scope. */
  inScope(file: string, line?: number): boolean;
  /** Whether a check's thresholds apply to a file. */
  judges(check: Check, file: string): boolean;
}

/** `only` names the projects whose gates are being judged. */
export function gatherFacts(plan: RunPlan, scope: Scope, judged: Judged[], only?: string[]): Facts {
  const isJudged = (project: string) => !only || only.includes(WORKSPACE_PROJECT) || only.includes(project);
  const changes = scope.files.filter(({ project }) => isJudged(project));
  const changed = new Map(changes.map((change) => [change.file, new Set(addedLines(change))]));
  const merged = mergeCoverage(judged);
  const files = classifyLines(changes, scope, judged, merged);
  const byProject = groupBy(files, ({ change }) => change.project);
  const planned = lazy(() => new Set(plan.checks.map(({ id }) => id)));

  return {
    plan,
    scope,
    judged,
    merged,
    files,
    filesOf: ({ project }) => (project === WORKSPACE_PROJECT ? files : (byProject.get(project) ?? [])),
    inScope: (file, line) =>
      scope.kindOf(file) !== 'excluded' &&
      (scope.kind === 'all' || (line ? (changed.get(file)?.has(line) ?? false) : changed.has(file))),
    judges(check, file) {
      if (check.project !== WORKSPACE_PROJECT) return true;
      // A project with a check of the same kind is judged by that one, on both checks' evidence.
      const project = scope.projectOf(file);
      return (
        isJudged(project) && (project === WORKSPACE_PROJECT || !planned().has(`${project}:${check.kind}`))
      );
    },
  };
}
