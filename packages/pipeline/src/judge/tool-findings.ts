import {
  linesOf,
  plural,
  SEVERITIES,
  severityRank,
  type Check,
  type Evidence,
  type ToolFinding,
} from '@codedecay/core';
import { toItem, type Assessment, type Draft } from './assessment';
import type { Facts } from './facts';

export function assessToolFindings(
  check: Check,
  evidence: Evidence,
  all: ToolFinding[],
  facts: Facts,
): Assessment {
  const { failOnSeverity = 'high' } = check.thresholds;
  const shown = all.filter((finding) => counts(finding, facts));
  const findings = shown.map(({ unscoped, ...finding }): Draft => ({
    ...finding,
    failing: severityRank(finding.severity) >= severityRank(failOnSeverity),
    identity: finding.line ? undefined : finding.message,
  }));

  const failing = findings.filter((finding) => finding.failing).length;
  const outside = all.length - shown.length;
  const summary = `${plural(shown.length, 'finding')}${failing > 0 ? `, ${failing} at or above ${failOnSeverity} severity` : ''}${outside > 0 ? `; ${outside} more outside the scope` : ''}.`;
  const worst =
    SEVERITIES.findLast((severity) => findings.some((finding) => finding.severity === severity)) ?? 'info';
  const metadata = {
    reportPath: evidence.reports?.[0]?.path,
    findingCount: shown.length,
    failOnSeverity,
    thresholdFindingCount: failing,
  };
  return {
    summary,
    findings,
    items: [{ severity: failing > 0 ? 'high' : worst, summary, metadata }, ...findings.map(toItem)],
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
