// The `evidence` lists of CodeDecay 0.4's JSON, which its consumers read.
import { isFailure, keepEnd, percentOf, plural, SEVERITIES, sha256, sum, unique } from '@codedecay/core';
import type { Assessment, CoverageTally, EvidenceItem, Remark, ToolVerdict } from '@codedecay/core';

type Item = Omit<EvidenceItem, 'id' | 'source' | 'kind' | 'trusted'>;
type Assessed<Kind> = Extract<Assessment, { kind: Kind }>;

const OUTPUT_CHARACTERS = 2000;

export function itemsOfTool(tool: ToolVerdict): EvidenceItem[] {
  const source = { kind: tool.agent ? 'agent' : 'tool', name: tool.name, id: tool.kind } as const;
  const items = [
    runItem(tool),
    ...tool.warnings.map(itemOfRemark),
    ...tool.assessments.flatMap(itemsOfAssessment),
  ];
  return items.map((item) => finishItem({ ...item, command: tool.command }, source, tool.evidenceKind));
}

export function finishItem(
  item: Item,
  source: EvidenceItem['source'],
  kind: EvidenceItem['kind'],
): EvidenceItem {
  const digest = sha256(JSON.stringify([source, kind, item.summary, item.file, item.line]));
  return {
    id: `ev-${parseInt(digest.slice(0, 8), 16).toString(36)}`,
    source,
    kind,
    trusted: source.kind !== 'agent',
    ...item,
  };
}

export function itemOfRemark({
  severity,
  message,
  file,
  line,
  artifacts,
  about = {},
  detail,
  tests,
}: Remark): Item {
  const { test, mutant } = about;
  const metadata = {
    ...about.metadata,
    ...(test && { test: test.name, status: test.status }),
    ...(mutant && {
      status: mutant.status === 'survived' ? 'Survived' : 'NoCoverage',
      id: mutant.reportedId,
      mutatorName: mutant.mutator,
      replacement: mutant.replacement,
      tests,
    }),
    ...(detail && { detail }),
  };
  const hasMetadata = Object.keys(metadata).length > 0;
  return {
    severity,
    summary: message,
    file,
    line,
    artifactPath: artifacts?.[0],
    metadata: hasMetadata ? metadata : undefined,
  };
}

/** The one item that says how the tool's own run went. */
function runItem({ failure, durationMs, lastRun: run, summary, agent }: ToolVerdict): Item {
  const tail = (text?: string) => (text ? keepEnd(text, OUTPUT_CHARACTERS) : undefined);
  const metadata = {
    status: failure?.status ?? run?.status ?? 'collected',
    durationMs,
    exitCode: run?.exitCode,
    blockedReason: failure?.status === 'blocked' ? failure.message : undefined,
    stdout: tail(run?.stdout),
    stderr: tail(run?.stderr),
  };
  return {
    severity: agent?.suggestion?.severity ?? (failure && isFailure(failure.status) ? 'high' : 'info'),
    summary: agent?.suggestion?.message ?? failure?.message ?? summary,
    artifactPath: agent?.handed?.['bundlePath'],
    metadata: agent ? { ...metadata, ...agent.handed, untrusted: true } : metadata,
  };
}

function itemsOfAssessment(assessment: Assessment): Item[] {
  switch (assessment.kind) {
    case 'coverage':
      return coverageItems(assessment);
    case 'mutation':
      return mutationItems(assessment);
    case 'findings':
      return findingItems(assessment);
    default:
      return assessment.findings.map(itemOfRemark);
  }
}

function coverageItems({ summary, files, reports, thresholds }: Assessed<'coverage'>): Item[] {
  const { failOn = 'none', minPercent } = thresholds;
  const sources = reports.map(({ kind, path }) => ({ kind, path }));
  const gaps = files.filter(({ uncovered }) => uncovered.length > 0);
  const perFile = gaps.map((tally): Item => {
    const { file, uncovered } = tally;
    const own = tally.reports.flatMap((position) => sources[position] ?? []);
    const sourcePaths = own.flatMap(({ path }) => path ?? []);
    return {
      severity: tally.isBelow ? 'high' : 'medium',
      summary: `No test runs ${plural(uncovered.length, 'line')} of ${file}.`,
      file,
      line: uncovered[0],
      artifactPath: sourcePaths[0],
      metadata: {
        ...totals([tally]),
        firstUncoveredLines: uncovered.slice(0, 10),
        lines: uncovered,
        sourceKinds: unique(own.map(({ kind }) => kind)),
        sourcePaths,
      },
    };
  });
  const severity = files.some(({ isBelow }) => isBelow) ? 'high' : gaps.length > 0 ? 'medium' : 'info';
  return [
    { severity, summary, metadata: { sources, failOn, minPercent, files: files.length, ...totals(files) } },
    ...perFile,
  ];
}

function totals(files: CoverageTally[]) {
  const measuredLines = sum(files, ({ measured }) => measured);
  const uncoveredLines = sum(files, ({ uncovered }) => uncovered.length);
  return { measuredLines, coveredLines: measuredLines - uncoveredLines, uncoveredLines };
}

function mutationItems({ summary, reports, inScope, killed, alive }: Assessed<'mutation'>): Item[] {
  const reportPath = reports[0]?.path;
  const survived = alive.filter(({ about }) => about?.mutant?.status === 'survived').length;
  const metadata = {
    reportPath,
    totalMutants: inScope,
    killedMutants: killed,
    survivedMutants: survived,
    noCoverageMutants: alive.length - survived,
    mutationScore: percentOf(killed, killed + alive.length),
  };
  const items = [{ severity: worstOf(alive), summary, metadata }, ...alive.map(itemOfRemark)];
  return items.map((item) => ({ ...item, artifactPath: reportPath }));
}

function findingItems({
  summary,
  findings,
  reports,
  failOnSeverity,
  atThreshold,
}: Assessed<'findings'>): Item[] {
  const metadata = {
    reportPath: reports[0]?.path,
    findingCount: findings.length,
    failOnSeverity,
    thresholdFindingCount: atThreshold,
  };
  return [
    { severity: atThreshold > 0 ? 'high' : worstOf(findings), summary, metadata },
    ...findings.map(itemOfRemark),
  ];
}

function worstOf(remarks: Remark[]): Item['severity'] {
  return SEVERITIES.findLast((severity) => remarks.some((remark) => remark.severity === severity)) ?? 'info';
}
