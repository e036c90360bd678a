import { owns, toRanges, WORKSPACE_PROJECT, type Remark } from '@codedecay/core';
import { measuresLines } from '../plan/create-check';
import { keptBy } from '../plan/owners';
import type { Facts } from './facts';

const REMEDY = ' Add tests that run it, or list its folder under gate.exclude.';

/** The changed lines of which no evidence speaks. `only` names the projects whose gates are being judged. */
export function unmeasuredRemarks({ plan, files, judged, credit }: Facts, only?: string[]): Remark[] {
  const { kinds } = plan.selection;
  // The user asked for other checks.
  if (kinds && !plan.checks.some((check) => measuresLines(check) && kinds.includes(check.kind))) return [];
  const evidenceOf = new Map(judged.map(({ check, evidence }) => [check.id, evidence]));
  const measuringIn = keptBy(plan.checks.filter(measuresLines), ({ project }) => project);

  return files.flatMap(({ change: { file, project }, outline, lines, isMeasured, isInDoubt }) => {
    if (plan.audit && !plan.selection.projects.includes(project)) return [];
    const measuring = measuringIn(project).filter((check) => owns(check, file));
    // Another gate or shard holds this file's evidence, and judges it.
    const isElsewhere = measuring.some(({ id }) => !evidenceOf.has(id));
    const isLeftOutOnPurpose = measuring.some(({ kind }) => kinds && !kinds.includes(kind));
    if (isLeftOutOnPurpose && !isMeasured) return [];
    // The check's own failure is the finding.
    if (isInDoubt || (only && (isElsewhere || !only.includes(project)) && measuring.length > 0)) return [];

    const isSwitchedOff = measuring.some(({ id }) => evidenceOf.get(id)?.failure?.mode === 'command-denied');
    // It must never fail what no test could mend, such as a doubtful line in a measured file.
    const failing = plan.config.gate.unmeasured === 'fail' && !isElsewhere && !isMeasured && !isSwitchedOff;
    const why =
      measuring.length === 0
        ? project === WORKSPACE_PROJECT && plan.projects.length > 0
          ? 'it belongs to no project'
          : `${project} has no coverage check`
        : isElsewhere
          ? 'its check was not part of this run'
          : 'the evidence says nothing about it';
    const numbers = lines.filter((line) => line.class === 'unmeasured').map(({ line }) => line);
    return toRanges(numbers, (line) => !outline.code.has(line))
      .map(([line, endLine]): Remark => ({
        rule: 'unmeasured',
        severity: failing ? 'high' : 'low',
        failing,
        isCreditable: true,
        message: `Nothing shows whether a test runs ${line === endLine ? 'this line' : `lines ${line}-${endLine}`}: ${why}.${failing ? REMEDY : ''}`,
        file,
        line,
        endLine,
      }))
      .map((remark) => credit.settle(remark, plan.rerun));
  });
}
