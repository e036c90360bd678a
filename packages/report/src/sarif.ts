import { formatJson, groupBy, keepStart, plural, type Finding, type Report } from '@codedecay/core';
import type { Log, ReportingDescriptor, Result } from 'sarif';
import { describe, oneLine, repositoryPath, visible } from './wording';

/** GitHub shows no more than this many results of a run, and rejects a file with five times as many. */
const MOST_RESULTS = 5000;

const ruleIdOf = ({ check, rule }: Finding) => oneLine(`${check}/${rule}`);

/** One run for all projects and tools, because GitHub rejects several runs of one tool. */
export function renderSarif(report: Report): string {
  const findings = report.findings.slice(0, MOST_RESULTS);
  const cut = report.findings.length - findings.length;
  const rules = [...groupBy(findings, ruleIdOf)].map(([id, [first]]): ReportingDescriptor => {
    const text = visible(keepStart(`${first?.rule}, found by the ${first?.check} check`, 900));
    return {
      id,
      shortDescription: { text },
      fullDescription: { text },
      help: { text: 'Each result gives the command that reruns its check.' },
    };
  });
  const notice = {
    level: 'warning',
    message: { text: `Cut to fit: ${plural(cut, 'more finding')} in report.json.` },
  } as const;
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'CodeDecay', version: report.version, rules } },
        invocations: [
          {
            executionSuccessful: ['passed', 'failed', 'skipped'].includes(report.summary.status),
            toolExecutionNotifications: cut > 0 ? [notice] : [],
          },
        ],
        results: findings.map((finding) => toResult(finding, report)),
        properties: { status: report.summary.status, scope: report.scope.kind },
      },
    ],
  };
  return formatJson(log);
}

function toResult(finding: Finding, report: Report): Result {
  const { failing, severity, fingerprint, project, trusted } = finding;
  const positive = (value?: number) => (value !== undefined && value >= 1 ? value : undefined);
  const startLine = positive(finding.line) ?? 1;
  const region = {
    startLine,
    endLine: Math.max(startLine, finding.endLine ?? 1),
    startColumn: positive(finding.column),
  };
  const uri = repositoryPath(report, finding).toWellFormed().split('/').map(encodeURIComponent).join('/');
  return {
    ruleId: ruleIdOf(finding),
    level: failing ? 'error' : severity === 'high' || severity === 'medium' ? 'warning' : 'note',
    // In a SARIF message, `[text](target)` is a link.
    message: { text: visible(describe(finding)).replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](') },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
    partialFingerprints: { primaryLocationLineHash: fingerprint },
    properties: { project: oneLine(project), severity, trusted },
  };
}
