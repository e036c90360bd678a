import { listSome, toRanges, unique, WORKSPACE_PROJECT } from '@codedecay/core';
import type { AdapterEntry } from '@codedecay/core';
import { isAgent, measuresLines } from '../plan/create-check';
import { dueChecks } from '../plan/due';
import { keptBy } from '../plan/owners';
import { editedSince } from '../run/snapshots';
import { touchedPaths } from '../scope';
import { finishItem } from './adapter-entry';
import { toItem, type Draft } from './assessment';
import type { Facts } from './facts';

/** Findings about the run as a whole, which belong to no tool. */
export interface GateDraft extends Draft {
  /** It shows that the verdict cannot be trusted, rather than that the change is weak. */
  isError?: boolean;
}

const runError = (rule: string, message: string, file?: string): GateDraft => ({
  rule,
  severity: 'high',
  failing: true,
  isError: true,
  message,
  file,
  identity: message,
});

/** `only` names the projects whose gates are being judged. */
export function gateFindings(facts: Facts, only?: string[]): GateDraft[] {
  const { plan, scope } = facts;
  if (plan.error) return [runError('cannot-run', plan.error)];
  const isOwn = (file: string) => !only || only.includes(scope.projectOf(file));
  const edited = editedSince(
    plan.snapshots.filter(({ file }) => isOwn(file)),
    scope.textOf,
  );
  const own = [
    ...edited.map((file) =>
      runError(
        'edited-during-run',
        'This file changed while the checks ran, so their lines no longer fit it. Run them again.',
        file,
      ),
    ),
    ...unmeasured(facts, only),
    ...plan.notices
      .filter(({ file }) => isOwn(file))
      .map((notice): Draft => ({
        ...notice,
        severity: notice.rule === 'config' ? 'low' : 'medium',
        failing: false,
        identity: notice.message,
      })),
  ];
  if (only && !only.includes(WORKSPACE_PROJECT)) return own;

  const submodules = scope.files.filter(({ status }) => status === 'submodule');
  return [
    ...own,
    ...(only ? [] : leftOut(facts)),
    ...submodules.map(({ file }): Draft => ({
      rule: 'submodule',
      severity: 'medium',
      failing: plan.config.gate.unmeasured === 'fail',
      message: `The submodule ${file} changed. Its lines are not judged here: run CodeDecay in its own repository.`,
      identity: file,
    })),
  ];
}

/** The entry that carries these findings into the counts. A run without a failing one has none. */
export function gateEntry(drafts: GateDraft[], rerun: string): AdapterEntry[] {
  const failing = drafts.filter((draft) => draft.failing);
  if (failing.length === 0) return [];
  const source = { kind: 'codedecay', name: 'Gate', id: 'gate' } as const;
  const evidence = failing.map((draft) => finishItem(toItem(draft), source, 'diff'));
  const summary = listSome(unique(failing.map(({ message }) => message)), 1);
  const status = failing.some(({ isError }) => isError) ? 'error' : 'failed';
  const failure = { mode: 'no-evidence', message: summary, evidence } as const;
  return [
    {
      kind: 'gate',
      name: 'Gate',
      project: WORKSPACE_PROJECT,
      command: rerun,
      status,
      durationMs: 0,
      summary,
      evidence,
      failure,
      cached: false,
      rerun,
    },
  ];
}

function unmeasured({ plan, files, judged }: Facts, only?: string[]): Draft[] {
  const inRun = new Set(judged.map(({ check }) => check.id));
  const measuringIn = keptBy(plan.checks.filter(measuresLines), ({ project }) => project);
  return files.flatMap(({ change: { file, project }, outline, lines }) => {
    const measuring = measuringIn(project);
    // Another gate or shard holds this file's evidence, and judges it.
    const isElsewhere = measuring.some(({ id }) => !inRun.has(id));
    if (only && (isElsewhere || !only.includes(project)) && measuring.length > 0) return [];
    const why =
      measuring.length === 0
        ? `${project} has no coverage check`
        : isElsewhere
          ? 'its check was not part of this run'
          : 'the evidence says nothing about it';
    const failing = plan.config.gate.unmeasured === 'fail' && !isElsewhere;
    const numbers = lines.filter((line) => line.class === 'unmeasured').map(({ line }) => line);
    return toRanges(numbers, (line) => !outline.code.has(line)).map(([line, endLine]): Draft => ({
      rule: 'unmeasured',
      severity: failing ? 'high' : 'low',
      failing,
      message: `Nothing shows whether a test runs ${line === endLine ? 'this line' : `lines ${line}-${endLine}`}: ${why}.`,
      file,
      line,
      endLine,
    }));
  });
}

/** A task runner that selects too little must not make a pass. */
function leftOut({ plan, scope }: Facts): GateDraft[] {
  if (plan.selection.narrowed) return [];
  const selected = new Set(plan.selection.checks);
  // A runner may rightly pass over a project's notes or fixtures, so only code and shared files count.
  const relevant = scope.files.filter(
    ({ kind, project, file }) =>
      kind === 'source' || file === plan.configFile || (project === WORKSPACE_PROJECT && !/lock/.test(file)),
  );
  const missing = dueChecks(plan.checks, plan.projects, touchedPaths(relevant)).filter(
    (check) => !selected.has(check.id) && !isAgent(check),
  );
  if (missing.length === 0) return [];
  const hint = relevant.some(({ file }) => /[^ -~]/.test(file))
    ? ' For names with accents, run "git config core.quotePath false".'
    : '';
  return [
    runError(
      'check-left-out',
      `The change affects ${listSome(
        missing.map(({ id }) => id),
        5,
      )}, but the task runner left that out. Run: ${missing[0]?.rerun}${hint}`,
    ),
  ];
}
