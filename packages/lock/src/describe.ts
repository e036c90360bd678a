import { keepEnd, listSome, plural } from '@codedecay/core';
import { describeRecheck, type Brief } from '@codedecay/pipeline';
import { listDifferences } from './checkout';
import type { Job } from './jobs';
import { describeUnproven } from './unproven';

const NO_RESULT = {
  lock: 'Not ready to edit',
  verify: 'Not verified',
  check: 'No verdict',
  recheck: 'No verdict',
};

/** A job as text, for people and for clients that read no structured content. */
export function describeJob(job: Job): string {
  const { result } = job;
  if (result && 'gaps' in result) return describeBrief(result);
  if (result && 'closed' in result) return `${describeRecheck(result).join('\n')}\n`;
  const lines = [
    ...(result && 'unproven' in result && result.unproven.length > 0 && !result.is_blocked
      ? [describeUnproven(result.unproven)]
      : []),
    headline(job),
    ...(result?.reasons ?? []).map((reason) => `- ${reason}`),
    ...details(job),
  ];
  const failed =
    job.state === 'completed' ? undefined : job.evidence.find(({ status }) => status !== 'passed');
  if (failed) {
    const output = keepEnd(`${failed.stdout}\n${failed.stderr}`.trim(), 3000);
    lines.push(
      '',
      `${failed.check} ended with ${failed.exit_code === undefined ? failed.status : `exit code ${failed.exit_code}`}:`,
      '',
      output.replace(/^/gm, '    '),
    );
  }
  return `${lines.join('\n')}\n`;
}

function describeBrief({ gaps, more_gaps: more, summary }: Brief): string {
  const lines = gaps.flatMap(
    ({ id, failing, place, message, advice, also = [], source = [], diffs = [] }) => [
      `- ${id} (${failing ? 'fails' : 'warning'}) ${place}: ${message}`,
      ...[...source, ...diffs.slice(0, 1), ...also, ...diffs.slice(1), ...(advice ? [advice] : [])].map(
        (text) => text.replace(/^/gm, '  '),
      ),
    ],
  );
  return `${[...lines, ...(more > 0 ? [`${more} more come once these are closed.`] : []), summary].join('\n')}\n`;
}

function headline({ job_id, kind, state, progress, result }: Job): string {
  if (state === 'running')
    return `Job ${job_id} is running. ${progress} Poll get_job_status, and leave the checkout alone until it ends.`;
  if (state !== 'completed')
    return `${NO_RESULT[kind]}: job ${job_id} ${state === 'failed' ? 'failed' : `is ${state}`}.`;
  const { baseline_id, tests_passed } = result as { baseline_id: string; tests_passed: number };
  return kind === 'lock'
    ? `Ready to edit. The baseline ${baseline_id} locks ${plural(tests_passed, 'passing test')}. Keep them as they are, and verify with that id after the edit.`
    : `Verified: ${plural(tests_passed, 'locked test')} passed again.`;
}

function details({ result }: Job): string[] {
  if (result && 'limits' in result) {
    const outside = result.edits_outside_scope;
    return [
      ...(outside.length > 0 ? [`- Edited outside the scope: ${listDifferences(outside)}.`] : []),
      result.limits,
    ];
  }
  if (!result || !('dependent_projects' in result)) return [];
  const { coverage, mutation, dependent_projects: dependents } = result;
  const survivors = (mutation?.survivors ?? []).map(
    ({ file, line, mutator }) => `${file}:${line} (${mutator})`,
  );
  return [
    coverage && (coverage.measured ? `Tests run ${coverage.percent}% of the scope's lines.` : coverage.note),
    survivors.length > 0 && `No test notices these mutants: ${listSome(survivors, 20)}.`,
    mutation?.untried && `${plural(mutation.untried, 'mutant')} got no result within the budget.`,
    dependents.length > 0 &&
      `These projects depend on the scope: ${dependents.join(', ')}. Add their tests to lock the callers too.`,
  ].filter((line) => typeof line === 'string');
}
