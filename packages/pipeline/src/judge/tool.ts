import { firstLine, isFailure, keepEnd, keepStart } from '@codedecay/core';
import type {
  Assessment,
  CommandResult,
  Evidence,
  Failure,
  Masker,
  Remark,
  ToolVerdict,
} from '@codedecay/core';
import { assessIdleTests, assessTests } from './tests';
import { isAgent } from '../plan/create-check';
import type { PlannedCheck } from '../plan/run-plan';
import { assessCoverage } from './coverage';
import type { Facts } from './facts';
import { isExcused } from './gaps/accepted';
import { assessMutants } from './mutation';
import { assessReplay } from './replay';
import { assessToolFindings } from './tool-findings';
import { assessEdits } from './undo';

const OUTPUT_CHARACTERS = 2000;

export function judgeTool(
  check: PlannedCheck,
  evidence: Evidence,
  facts: Facts,
  mask: Masker,
): { tool: ToolVerdict; remarks: Remark[] } {
  const { tests, failure, runs } = evidence;
  const assessments = [...(tests ? [assessTests(tests)] : []), ...assessThresholds(check, evidence, facts)];
  const warnings = (evidence.warnings ?? []).map((message): Remark => ({
    rule: 'warning',
    severity: 'low',
    failing: false,
    message,
    identity: message,
    isBinding: true,
  }));
  const isExplained =
    failure?.status === 'failed' && tests?.some(({ status }) => status === 'failed' || status === 'broken');
  const breakage =
    failure && isFailure(failure.status) && !isExplained ? [breakageOf(check, failure, runs.at(-1))] : [];
  const suggestion = isAgent(check) ? suggestionOf(runs[0]) : undefined;

  const sentences = [isExplained ? '' : failure?.message, evidence.skipped, evidence.summary];
  const summary =
    [...sentences, ...assessments.map((one) => one.summary)].filter(Boolean).join(' ') || 'It passed.';
  const outcome = outcomeOf(evidence, assessments, summary);
  const { kind, name, project, evidenceKind, toolVersion, rerun } = check;
  return {
    tool: {
      ...{
        kind,
        name,
        project,
        evidenceKind,
        toolVersion,
        rerun,
        summary,
        outcome,
        failure,
        tests,
        warnings,
        assessments,
      },
      command: runs.length === 1 ? (runs[0]?.command ?? '') : mask(check.command),
      status: outcome?.status ?? 'passed',
      durationMs: evidence.durationMs,
      cached: evidence.runId !== facts.plan.runId,
      timeoutMs: check.ownTimeout ? check.timeoutMs : undefined,
      lastRun: runs.at(-1),
      agent: isAgent(check) ? { suggestion, handed: check.handed } : undefined,
    },
    remarks: [
      ...breakage,
      ...warnings,
      ...(suggestion ? [suggestion] : []),
      ...assessments.flatMap(({ findings }) => findings),
    ],
  };
}

export function outputOf(run?: CommandResult): string | undefined {
  const text = [run?.stdout, run?.stderr === run?.error ? '' : run?.stderr].filter(Boolean).join('\n');
  return keepEnd(text.trim(), OUTPUT_CHARACTERS) || undefined;
}

function assessThresholds(check: PlannedCheck, evidence: Evidence, facts: Facts): Assessment[] {
  const { mutants, edits, findings, replay, idleTests } = evidence;
  const settle = (remark: Remark) =>
    check.thresholds.advisory ? { ...remark, failing: false } : facts.credit.settle(remark, check.rerun);
  return [
    assessCoverage(check, evidence, facts),
    mutants && assessMutants(check, evidence, mutants, facts),
    edits && assessEdits(check, edits, facts),
    idleTests && assessIdleTests(idleTests),
    replay && assessReplay(check, replay, facts),
    findings && assessToolFindings(check, evidence, findings, facts),
  ].flatMap((assessment) => {
    if (!assessment) return [];
    const findings = assessment.findings.filter((remark) => !isExcused(remark, facts)).map(settle);
    return {
      ...assessment,
      findings,
      missed: findings.some(({ failing }) => failing) ? assessment.missed : undefined,
    };
  });
}

function outcomeOf(
  { failure, skipped }: Evidence,
  assessments: Assessment[],
  summary: string,
): Failure | undefined {
  if (failure) return failure;
  const failing = assessments.flatMap(({ findings, lacking }) =>
    findings
      .filter((remark) => remark.failing)
      .map(({ rule }) => (rule === 'undecided' ? lacking : undefined)),
  );
  // Nothing is shown to be wrong where only faults with no result stand in the way.
  if (failing.length > 0)
    return {
      status: 'failed',
      mode: 'tool-finding',
      ...(failing.every(Boolean) && failing[0]),
      message: summary,
    };
  const reason = skipped ?? assessments.find((assessment) => assessment.skipped)?.skipped;
  return reason ? { status: 'skipped', mode: 'no-evidence', message: reason } : undefined;
}

function breakageOf(check: PlannedCheck, { mode, message }: Failure, run?: CommandResult): Remark {
  return {
    rule: mode,
    severity: 'high',
    failing: true,
    message: `${check.name}: ${message}`,
    detail: outputOf(run),
    isBinding: true,
  };
}

function suggestionOf(run?: CommandResult): Remark | undefined {
  if (run?.status !== 'passed' || !run.stdout.trim()) return undefined;
  const message = keepStart(firstLine(run.stdout), 180);
  return {
    rule: 'agent-suggestion',
    severity: 'low',
    failing: false,
    message,
    detail: outputOf(run),
    isBinding: true,
  };
}
