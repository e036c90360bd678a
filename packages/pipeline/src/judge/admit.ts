import { checkError, isFailure, listSome, splitLines, type Evidence } from '@codedecay/core';
import type { PlannedCheck } from '../plan/run-plan';
import type { Scope } from '../change/scope';

export type Result = Evidence | 'missing' | 'damaged';

/** Evidence that may be judged. Anything missing, damaged, stale or made for another change becomes an error. */
export function admit(check: PlannedCheck, result: Result, scope: Scope, runId: string): Evidence {
  const problem = problemWith(check, result, scope, runId);
  return problem ? noEvidence(check, runId, problem) : (result as Evidence);
}

export function noEvidence(check: PlannedCheck, runId: string, message: string): Evidence {
  const failure = checkError('no-evidence', message);
  return { schemaVersion: 1, check: check.id, key: check.keyDigest, runId, durationMs: 0, runs: [], failure };
}

function problemWith(check: PlannedCheck, result: Result, scope: Scope, runId: string): string | undefined {
  if (result === 'missing') {
    return 'It left no result in this run: a task that it depends on failed, or it was stopped or left out.';
  }
  if (result === 'damaged') {
    return `Its evidence in ${check.evidenceFolder} is damaged. Clear the task runner's cache, and run it again.`;
  }
  if (result.key !== check.keyDigest) {
    return 'Its evidence was made for other settings or other changed lines. Run it again.';
  }
  if (result.failure && isFailure(result.failure.status)) return undefined;
  return (
    (result.runId === runId ? staleReport(check, result, scope) : undefined) ??
    linePastEnd(check, result, scope)
  );
}

/** A report that we did not make may describe the code as it was before the change. */
function staleReport(
  check: PlannedCheck,
  { reports = [], coverage }: Evidence,
  scope: Scope,
): string | undefined {
  for (const [position, { path, modifiedMs }] of reports.entries()) {
    const newer = scope.filesOf(check.project).filter(({ file, kind, modifiedMs: changedMs }) => {
      const isMeasured = coverage ? coverage.files[file]?.reports?.includes(position) : kind === 'source';
      return isMeasured && changedMs > (modifiedMs ?? Infinity);
    });
    if (newer.length > 0) {
      return `${path ?? 'The report'} is older than ${listSome(newer.map(({ file }) => file))}, which it measures. Make the report again.`;
    }
  }
  return undefined;
}

function linePastEnd({ project }: PlannedCheck, { coverage }: Evidence, scope: Scope): string | undefined {
  for (const { file } of scope.filesOf(project)) {
    const last = coverage?.files[file]?.lines.length;
    // Some tools count the empty line after the final line break.
    if (last && last > splitLines(scope.textOf(file) ?? '').length + 1) {
      return `Coverage names line ${last} of ${file}, which is shorter. The report is stale, or counts compiled lines: make it again with source maps on.`;
    }
  }
  return undefined;
}
