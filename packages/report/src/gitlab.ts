import { formatJson, type Finding, type Report } from '@codedecay/core';
import { oneLine, repositoryPath } from './wording';

const WARNING_SEVERITIES = { high: 'major', medium: 'minor', low: 'info', info: 'info' };

/** GitLab's Code Quality report. */
export function renderGitlab(report: Report): string {
  return formatJson(
    report.findings.map((finding: Finding) => ({
      description: oneLine(`${finding.trusted ? '' : 'Untrusted: '}${finding.message}`),
      check_name: oneLine(`${finding.check}/${finding.rule}`),
      fingerprint: finding.fingerprint,
      severity: finding.failing ? 'critical' : WARNING_SEVERITIES[finding.severity],
      location: {
        path: oneLine(repositoryPath(report, finding)),
        lines: { begin: Math.max(finding.line ?? 1, 1) },
      },
    })),
  );
}
