import {
  isAlive,
  isKilled,
  plural,
  type Assessment,
  type Check,
  type EditReport,
  type Mutant,
  type Remark,
} from '@codedecay/core';
import { creditorFinder } from '../plan/owners';
import type { Facts } from './facts';
import { acceptAdvice, causeOf, lackOfResults } from './mutation';

const UNDONE = 'No test fails when this edit is undone. If it changes behaviour, add a test.';
const DOES_NOT_LOAD = 'the old code no longer loads or compiles beside the rest of the change.';

export function assessEdits(check: Check, all: Mutant[], facts: Facts): Assessment {
  const edits = all.filter(({ file }) => facts.judges(check, file) && !facts.isExcluded(file));
  const failing = check.thresholds.failOn === 'undone';
  const creditors = creditorFinder(facts.plan.checks)(check.project);
  const findings = edits.flatMap((edit): Remark[] => {
    const { file, line, endLine, diff, description, doubt, testFiles, confirmedIn = [] } = edit;
    const common = { file, line, identity: description };
    if (isKilled(edit)) return [];
    if (!isAlive(edit)) {
      const isInTheWay = failing && doubt !== undefined && facts.plan.config.gate.undecided !== 'warn';
      const message = `Nothing shows whether a test notices this edit: ${doubt ? causeOf(doubt, edit) : DOES_NOT_LOAD}${isInTheWay ? acceptAdvice(edit) : ''}`;
      return [
        { ...common, rule: 'undecided', severity: isInTheWay ? 'high' : 'low', failing: isInTheWay, message },
      ];
    }
    const isCreditable = creditors.some(({ project }) => !confirmedIn.includes(project));
    const tests = testFiles?.length ? testFiles : undefined;
    const severity = failing ? 'high' : 'medium';
    return [
      {
        ...common,
        rule: 'undone',
        severity,
        failing,
        message: UNDONE,
        endLine,
        diff,
        tests,
        isCreditable,
        fault: edit,
      },
    ];
  });
  const decided = edits.filter((edit) => isKilled(edit) || isAlive(edit));
  const lacking = lackOfResults(edits);
  if (decided.length === 0)
    return {
      kind: 'plain',
      summary: 'No edit got a result.',
      skipped: 'No edit got a result.',
      findings,
      lacking,
    };
  const summary = `Tests notice ${decided.filter(isKilled).length} of ${plural(decided.length, 'edit')} when it is undone.`;
  return { kind: 'plain', summary, findings, lacking };
}

export function describeEdit(edit: Mutant): EditReport {
  const { file, line, endLine = line, description, killedBy = [] } = edit;
  const status = isKilled(edit) ? 'pinned' : isAlive(edit) ? 'undone' : 'undecided';
  return { file, line, endLine, name: description, status, tests: killedBy.slice(0, 10) };
}
