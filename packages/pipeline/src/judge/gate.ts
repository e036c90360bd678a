import { listSome, unique, WORKSPACE_PROJECT, type Remark, type Verdict } from '@codedecay/core';
import { touchedPaths } from '../change/scope';
import { isAgent } from '../plan/create-check';
import { dueChecks } from '../plan/due';
import { LOCKFILES } from '../workspace/unowned';
import type { Facts } from './facts';
import { unmeasuredRemarks } from './unmeasured';

/** Findings about the run as a whole, which belong to no tool. */
export interface GateRemark extends Remark {
  /** It shows that the verdict cannot be trusted, rather than that the change is weak. */
  isError?: boolean;
}

const EDITED = 'This file changed while the checks ran, so their lines no longer fit it. Run them again.';

function runError(rule: string, message: string, file?: string): GateRemark {
  return {
    rule,
    severity: 'high',
    failing: true,
    isError: true,
    isBinding: true,
    message,
    file,
    identity: message,
  };
}

/** `only` names the projects whose gates are being judged. */
export function gateRemarks(facts: Facts, edited: string[], only?: string[]): GateRemark[] {
  const { plan, scope } = facts;
  if (plan.error) return [runError('cannot-run', plan.error)];
  const isOwn = (file: string) => !only || only.includes(scope.projectOf(file));
  const own = [
    ...edited.filter(isOwn).map((file) => runError('edited-during-run', EDITED, file)),
    ...unmeasuredRemarks(facts, only),
    ...plan.notices
      .filter(({ file }) => isOwn(file))
      .map(({ failing = false, ...notice }): Remark => ({
        ...notice,
        severity: failing ? 'high' : notice.rule === 'config' ? 'low' : 'medium',
        failing,
        identity: notice.message,
        // Accepting these would need an entry that needs accepting in turn.
        isBinding: notice.rule !== 'lost-suite',
      })),
  ];
  if (only && !only.includes(WORKSPACE_PROJECT)) return own;

  const submodules = scope.files.filter(({ status }) => status === 'submodule');
  return [
    ...own,
    ...(only ? [] : leftOut(facts)),
    ...submodules.map(({ file }): Remark => ({
      rule: 'submodule',
      severity: 'medium',
      failing: plan.config.gate.unmeasured === 'fail',
      message: `The submodule ${file} changed. Its lines are not judged here: run CodeDecay in its own repository.`,
      identity: file,
    })),
  ];
}

export function gateVerdict(all: GateRemark[], rerun: string): Verdict['gate'] {
  const remarks = all.filter(({ failing }) => failing);
  if (remarks.length === 0) return undefined;
  const summary = listSome(unique(remarks.map(({ message }) => message)), 1);
  return { status: remarks.some(({ isError }) => isError) ? 'error' : 'failed', summary, remarks, rerun };
}

/** A task runner that selects too little must not make a pass. */
function leftOut({ plan, scope }: Facts): GateRemark[] {
  if (plan.selection.narrowed) return [];
  const selected = new Set(plan.selection.checks);
  // A runner may rightly pass over a project's notes, and it knows which projects a lockfile's edit reaches.
  const relevant = scope.files.filter(
    ({ kind, project, file }) =>
      kind === 'source' ||
      kind === 'test' ||
      file === plan.configFile ||
      (project === WORKSPACE_PROJECT && !LOCKFILES.includes(file)),
  );
  const missing = dueChecks(plan.checks, plan.projects, touchedPaths(relevant)).filter(
    (check) => !selected.has(check.id) && !isAgent(check),
  );
  if (missing.length === 0) return [];
  const hint = relevant.some(({ file }) => /[^ -~]/.test(file))
    ? ' For names with accents, run "git config core.quotePath false".'
    : '';
  const names = listSome(
    missing.map(({ id }) => id),
    5,
  );
  const message = `The change affects ${names}, but the task runner left that out.${hint} Run: ${missing[0]?.rerun}`;
  return [runError('check-left-out', message)];
}
