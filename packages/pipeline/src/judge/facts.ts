import {
  addedLines,
  groupBy,
  lazy,
  memoize,
  outlineOf,
  owns,
  WORKSPACE_PROJECT,
  type Check,
  type FileCoverage,
  type Remark,
} from '@codedecay/core';
import { changedLines, type Scope } from '../change/scope';
import type { PlannedCheck, RunPlan } from '../plan/run-plan';
import { gatherCredit, type Credit, type Judged } from './credit';
import { classifyLines, excludedByTools, mergeCoverage, withCredit, type JudgedFile } from './lines';
import { withDoubts } from './mutants';
import { Layout } from './layout';

/** What the checks of one verdict know together. */
export interface Facts {
  plan: RunPlan;
  scope: Scope;
  judged: Judged<PlannedCheck>[];
  credit: Credit;
  merged: Map<string, FileCoverage>;
  /** The changed source files, with each line's class. */
  files: JudgedFile[];
  /** Those of them that a check's thresholds apply to. */
  filesOf(check: Check): JudgedFile[];
  /** The same of the files, changed or not, that other projects' tests have measured. */
  creditedFilesOf(check: Check): string[];
  /** Whether the user's own coverage settings leave a file out. */
  isExcluded(file: string): boolean;
  /** Whether a line, or without one any part of the file, is in scope. */
  inScope(file: string, line?: number): boolean;
  /** Whether a line is in scope by what it means, and not only by its text. */
  hasChanged(file: string, line: number): boolean;
  /** Whether a check's thresholds apply to a file. */
  judges(check: Check, file: string): boolean;
  layoutOf(file: string): Layout;
  /** "No test", qualified where other projects' tests were not asked. */
  noTestFor(check: Pick<Check, 'project'>): string;
  /** Whether the list of accepted gaps excuses a line, a fault or a finding. */
  isAccepted(item: Item): boolean;
}

export type Item = Pick<Remark, 'rule' | 'file' | 'line' | 'column' | 'identity'>;

/** `only` names the projects whose gates are being judged. */
export function gatherFacts(
  plan: RunPlan,
  scope: Scope,
  admitted: Judged<PlannedCheck>[],
  only?: string[],
): Facts {
  const isJudged = (project: string) => !only || only.includes(WORKSPACE_PROJECT) || only.includes(project);
  const changes = scope.files.filter(({ project }) => isJudged(project));
  const changed = new Map(changes.map((change) => [change.file, new Set(addedLines(change))]));
  const meant = new Map(
    changes.map((change) => [change.file, new Set(change.kind === 'test' ? [] : changedLines(change))]),
  );
  const credit = gatherCredit(plan, scope, admitted, only !== undefined);
  const own = mergeCoverage(admitted);
  const judged = withDoubts(admitted, scope, own, credit);
  const merged = withCredit(own, credit);

  const byOwner = excludedByTools(judged.filter(({ check }) => check.project !== WORKSPACE_PROJECT));
  const byAny = excludedByTools(judged);
  const isExcluded = (file: string) => byOwner.has(file) || (byAny.has(file) && !own.has(file));
  const files = classifyLines(changes, scope, judged, { own, merged, credit, isExcluded });
  const planned = lazy(() => new Map(plan.checks.map((check) => [check.id, check])));

  /** The check of its project, else the workspace's, else the first whose tests get credit for it. */
  function judgeOf(kind: string, file: string): string | undefined {
    const keeper = [scope.projectOf(file), WORKSPACE_PROJECT].map((name) => planned().get(`${name}:${kind}`));
    return (keeper.find((check) => check && owns(check, file)) ?? credit.files.get(file)?.[0]?.check)?.id;
  }
  const judges = (check: Check, file: string) => {
    const project = scope.projectOf(file);
    const isOnlyThereToCredit = project === check.project && plan.selection.crediting?.includes(check.id);
    return isJudged(project) && !isOnlyThereToCredit && judgeOf(check.kind, file) === check.id;
  };
  /** Gives each check the items that it judges, with no pass over all of them for each. */
  function dealOut<One>(items: One[], fileOf: (item: One) => string): (check: Check) => One[] {
    const byJudge = memoize((kind: string) => groupBy(items, (item) => judgeOf(kind, fileOf(item))));
    return (check) => (byJudge(check.kind).get(check.id) ?? []).filter((item) => judges(check, fileOf(item)));
  }

  return {
    plan,
    scope,
    judged,
    credit,
    merged,
    files,
    filesOf: memoize(dealOut(files, ({ change }) => change.file)),
    creditedFilesOf: dealOut([...credit.files.keys()], (file) => file),
    isExcluded,
    inScope: (file, line) =>
      scope.kindOf(file) !== 'excluded' &&
      (scope.kind === 'all' || (line ? (changed.get(file)?.has(line) ?? false) : changed.has(file))),
    hasChanged: (file, line) =>
      scope.kindOf(file) !== 'excluded' && (scope.kind === 'all' || (meant.get(file)?.has(line) ?? false)),
    judges,
    layoutOf: memoize((file) => {
      const text = scope.textOf(file) ?? '';
      return new Layout(file, text, () => outlineOf(file, text), merged.get(file));
    }),
    noTestFor: ({ project }) =>
      plan.config.gate.credit === 'own' && project !== WORKSPACE_PROJECT && plan.projects.length > 1
        ? 'No test of this project'
        : 'No test',
    isAccepted: () => false,
  };
}
