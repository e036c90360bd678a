import { linesOf, plural, severityRank, type Check, type Evidence, type ToolFinding } from '@codedecay/core';
import type { Assessment, Remark } from '@codedecay/core';
import type { Facts } from './facts';

export function assessToolFindings(
  check: Check,
  evidence: Evidence,
  all: ToolFinding[],
  facts: Facts,
): Assessment {
  const { failOnSeverity = 'high' } = check.thresholds;
  const shown = all.filter((finding) => counts(finding, facts));
  const findings = shown.map(({ unscoped, metadata, ...finding }): Remark => ({
    ...finding,
    about: { metadata },
    failing: severityRank(finding.severity) >= severityRank(failOnSeverity),
    identity: finding.line ? undefined : finding.message,
  }));

  const failing = findings.filter((finding) => finding.failing).length;
  const outside = all.length - shown.length;
  const summary = `${plural(shown.length, 'finding')}${failing > 0 ? `, ${failing} at or above ${failOnSeverity} severity` : ''}${outside > 0 ? `; ${outside} more outside the scope` : ''}.`;
  return {
    kind: 'findings',
    summary,
    findings,
    reports: evidence.reports ?? [],
    failOnSeverity,
    atThreshold: failing,
  };
}

/** A located finding counts where the change touches any of its lines. */
function counts({ file, line, endLine, unscoped }: ToolFinding, { inScope }: Facts): boolean {
  if (!file || unscoped) return true;
  return line
    ? linesOf([line, Math.min(Math.max(endLine ?? line, line), line + 10_000)]).some((one) =>
        inScope(file, one),
      )
    : inScope(file);
}
