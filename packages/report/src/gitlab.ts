import { formatJson, type Report } from '@codedecay/core';
import { adviceOf, gapsOf } from './gaps';
import { oneLine, repositoryPath } from './wording';

const WARNING_SEVERITIES = { high: 'major', medium: 'minor', low: 'info', info: 'info' };

/** GitLab's Code Quality report. */
export function renderGitlab(report: Report): string {
  return formatJson(
    gapsOf(report).map((gap) => ({
      description: oneLine(`${gap.trusted ? '' : 'Untrusted: '}${gap.message} ${adviceOf(gap)}`).trimEnd(),
      check_name: oneLine(`${gap.check}/${gap.rule}`),
      fingerprint: gap.id,
      severity: gap.failing ? 'critical' : WARNING_SEVERITIES[gap.severity],
      location: {
        path: oneLine(repositoryPath(report, gap)),
        lines: { begin: Math.max(gap.line ?? 1, 1) },
      },
    })),
  );
}
