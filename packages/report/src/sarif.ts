import { formatJson, groupBy, keepStart, plural, type Gap, type Report } from '@codedecay/core';
import type { Log, ReportingDescriptor, Result } from 'sarif';
import { describe, gapsOf } from './gaps';
import { oneLine, repositoryPath, visible } from './wording';

/** GitHub shows no more than this many results of a run, and rejects a file with five times as many. */
const MOST_RESULTS = 5000;

const ruleIdOf = ({ check, rule }: Gap) => oneLine(`${check}/${rule}`);

/** One run for all projects and tools, because GitHub rejects several runs of one tool. */
export function renderSarif(report: Report): string {
  const all = gapsOf(report);
  const gaps = all.slice(0, MOST_RESULTS);
  const cut = all.length - gaps.length;
  const rules = [...groupBy(gaps, ruleIdOf)].map(([id, [first]]): ReportingDescriptor => {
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
    message: { text: `Cut to fit: ${plural(cut, 'more gap')} in report.json.` },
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
        results: gaps.map((gap) => toResult(gap, report)),
        properties: { status: report.summary.status, scope: report.scope.kind },
      },
    ],
  };
  return formatJson(log);
}

function toResult(gap: Gap, report: Report): Result {
  const { failing, severity, id, project, trusted } = gap;
  const positive = (value?: number) => (value !== undefined && value >= 1 ? value : undefined);
  const startLine = positive(gap.line) ?? 1;
  const region = {
    startLine,
    endLine: Math.max(startLine, gap.endLine ?? 1),
    startColumn: positive(gap.column),
  };
  const uri = repositoryPath(report, gap).toWellFormed().split('/').map(encodeURIComponent).join('/');
  return {
    ruleId: ruleIdOf(gap),
    level: failing ? 'error' : severity === 'high' || severity === 'medium' ? 'warning' : 'note',
    // In a SARIF message, `[text](target)` is a link.
    message: { text: visible(describe(gap)).replace(/\[([^[\]]*)\]\(/g, '\\[$1\\](') },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
    // GitHub computes `primaryLocationLineHash` itself, and warns where it finds another.
    partialFingerprints: { 'codedecayGap/v1': id },
    properties: { project: oneLine(project), severity, trusted },
  };
}
