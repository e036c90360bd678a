import { createMasker, firstLine, isFailure, keepEnd, keepStart, lazy, sha256 } from '@codedecay/core';
import type { AdapterEntry, CommandResult, Evidence, EvidenceItem, Failure } from '@codedecay/core';
import type { AgentPlan } from '@codedecay/adapters';
import { isAgent } from '../plan/create-check';
import type { PlannedCheck } from '../run/run-plan';
import { toItem, type Assessment, type Draft, type ItemDraft } from './assessment';
import { assessCoverage } from './coverage';
import type { Facts } from './facts';
import { assessMutants } from './mutation';
import { assessReplay } from './replay';
import { assessTests } from './tests';
import { assessToolFindings } from './tool-findings';

const OUTPUT_IN_EVIDENCE = 2000;
const masker = lazy(createMasker);

export function judgeAdapter(
  check: PlannedCheck,
  evidence: Evidence,
  facts: Facts,
): { entry: AdapterEntry; drafts: Draft[] } {
  const { tests, coverage, mutants, findings, replay, failure } = evidence;
  const judgedByThreshold = [
    coverage && assessCoverage(check, evidence, coverage, facts),
    mutants && assessMutants(check, evidence, mutants, facts),
    replay && assessReplay(check, replay, facts),
    findings && assessToolFindings(check, evidence, findings, facts),
  ].flatMap((assessment) =>
    assessment ? [check.thresholds.advisory ? asAdvice(assessment) : assessment] : [],
  );
  const assessments = [...(tests ? [assessTests(tests)] : []), ...judgedByThreshold];

  const warnings = (evidence.warnings ?? []).map((message): Draft => ({
    rule: 'warning',
    severity: 'low',
    failing: false,
    message,
    identity: message,
  }));
  const isExplained =
    failure?.status === 'failed' &&
    assessments[0]?.findings.some(({ rule }) => rule.endsWith('-test') && rule !== 'flaky-test');
  const breakage =
    failure && isFailure(failure.status) && !isExplained
      ? [breakageOf(check, failure, evidence.runs.at(-1))]
      : [];
  const drafts = [
    ...breakage,
    ...warnings,
    ...suggestionOf(check, evidence),
    ...assessments.flatMap((assessment) => assessment.findings),
  ];

  const summary =
    [
      isExplained ? '' : failure?.message,
      evidence.skipped,
      evidence.summary,
      ...assessments.map((assessment) => assessment.summary),
    ]
      .filter(Boolean)
      .join(' ') || 'It passed.';
  const outcome = outcomeOf(evidence, assessments, summary);
  const items = [
    runItem(check, evidence, summary),
    ...warnings.map(toItem),
    ...assessments.flatMap((assessment) => assessment.items ?? assessment.findings.map(toItem)),
  ];
  const command = evidence.runs.length === 1 ? (evidence.runs[0]?.command ?? '') : masker()(check.command);
  const source = { kind: isAgent(check) ? 'agent' : 'tool', name: check.name, id: check.kind } as const;
  const finished = items.map((item) => finishItem({ ...item, command }, source, check.evidenceKind));

  const entry: AdapterEntry = {
    kind: check.kind,
    name: check.name,
    project: check.project,
    command,
    status: outcome?.status ?? 'passed',
    durationMs: evidence.durationMs,
    summary,
    evidence: finished,
    timeoutMs: check.ownTimeout ? check.timeoutMs : undefined,
    failure: outcome && { mode: outcome.mode, message: outcome.message, evidence: finished },
    cached: evidence.runId !== facts.plan.runId,
    toolVersion: check.toolVersion,
    rerun: check.rerun,
    tests: tests?.map(({ name, status, file, line }) => ({ name, status, file, line })),
  };
  return { entry, drafts };
}

export function finishItem(
  item: ItemDraft & { command?: string },
  source: EvidenceItem['source'],
  kind: EvidenceItem['kind'],
): EvidenceItem {
  const id = parseInt(
    sha256(JSON.stringify([source, kind, item.summary, item.file, item.line])).slice(0, 8),
    16,
  ).toString(36);
  return { id: `ev-${id}`, source, kind, trusted: source.kind !== 'agent', ...item };
}

export function outputOf(run?: CommandResult): string | undefined {
  return (
    keepEnd(
      [run?.stdout, run?.stderr === run?.error ? '' : run?.stderr].filter(Boolean).join('\n').trim(),
      OUTPUT_IN_EVIDENCE,
    ) || undefined
  );
}

function outcomeOf(
  { failure, skipped, mutants }: Evidence,
  assessments: Assessment[],
  summary: string,
): Failure | undefined {
  if (failure) return failure;
  const failing = assessments.flatMap(({ findings }) => findings).find((finding) => finding.failing);
  // CodeDecay 0.4 gave weak mutants this mode, and its consumers read it.
  if (failing)
    return {
      status: 'failed',
      mode: mutants ? 'no-evidence' : 'tool-finding',
      message: summary,
    };
  const reason = skipped ?? assessments.find((assessment) => assessment.skipped)?.skipped;
  return reason ? { status: 'skipped', mode: 'no-evidence', message: reason } : undefined;
}

function asAdvice(assessment: Assessment): Assessment {
  return { ...assessment, findings: assessment.findings.map((finding) => ({ ...finding, failing: false })) };
}

function breakageOf(check: PlannedCheck, { mode, message }: Failure, run?: CommandResult): Draft {
  return {
    rule: mode,
    severity: 'high',
    failing: true,
    message: `${check.name}: ${message}`,
    detail: outputOf(run),
  };
}

function suggestionOf(check: PlannedCheck, { runs: [run] }: Evidence): Draft[] {
  if (!isAgent(check) || run?.status !== 'passed' || !run.stdout.trim()) return [];
  return [
    {
      rule: 'agent-suggestion',
      severity: 'low',
      failing: false,
      message: keepStart(firstLine(run.stdout), 180),
      detail: outputOf(run),
    },
  ];
}

/** The one item that says how the tool's own run went. */
function runItem(check: PlannedCheck, evidence: Evidence, summary: string): ItemDraft {
  const { failure, durationMs } = evidence;
  const run = evidence.runs.at(-1);
  const tail = (text?: string) => (text ? keepEnd(text, OUTPUT_IN_EVIDENCE) : undefined);
  const metadata = {
    status: failure?.status ?? run?.status ?? 'collected',
    durationMs,
    exitCode: run?.exitCode,
    blockedReason: failure?.status === 'blocked' ? failure.message : undefined,
    stdout: tail(run?.stdout),
    stderr: tail(run?.stderr),
  };
  const item: ItemDraft = {
    severity: failure && isFailure(failure.status) ? 'high' : 'info',
    summary: failure?.message ?? summary,
    metadata,
  };
  if (!isAgent(check)) return item;

  const { profile, bundleFormat, bundlePath } = check.plan as AgentPlan;
  const [suggestion] = suggestionOf(check, evidence);
  return {
    severity: suggestion?.severity ?? item.severity,
    summary: suggestion?.message ?? item.summary,
    artifactPath: bundlePath,
    metadata: { ...metadata, profile, bundleFormat, bundlePath, untrusted: true },
  };
}
