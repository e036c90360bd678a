import { isFailure, plural, unique, type Rehearsal } from '@codedecay/core';
import { escapeMarkdown, inlineCode, markdownTable, proseMarkdown } from '../markdown-text';
import { fitted, formatDuration, STATUS_WORDS } from '../wording';

export function renderRehearsal({ branch, commits }: Rehearsal): string {
  const red = commits.filter(({ status }) => isFailure(status));
  const gated = commits.filter(({ status }) => status !== 'skipped');
  const median = gated.map(({ durationMs }) => durationMs).sort((a, b) => a - b)[gated.length >> 1];
  const rows = commits.map(({ commit, subject, status, gaps, durationMs }) => [
    commit.slice(0, 7),
    fitted(subject, 72),
    STATUS_WORDS[status],
    String(gaps),
    formatDuration(durationMs),
  ]);
  const reasons = commits.flatMap(({ commit, reasons }) =>
    reasons.map((reason) => `- ${inlineCode(commit.slice(0, 7))} ${proseMarkdown(reason)}`),
  );
  const warnings = unique(commits.flatMap((one) => one.warnings)).map(
    (warning) => `- ${proseMarkdown(warning)}`,
  );
  const blocks = [
    `## ${red.length} of the last ${plural(commits.length, 'commit')} of ${escapeMarkdown(branch)} would have been red`,
    gated.length < commits.length &&
      `${commits.length - gated.length} skipped: there was nothing to check, or the tests cannot run with today's packages.`,
    median !== undefined && `The gate's median time was ${formatDuration(median)}, with no cache.`,
    rows.length > 0 && markdownTable(['Commit', 'Subject', 'Verdict', 'Gaps to fix', 'Time'], rows),
    reasons.length > 0 && `### Why\n\n${reasons.join('\n')}`,
    warnings.length > 0 && `### To look at before the gate is required\n\n${warnings.join('\n')}`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
