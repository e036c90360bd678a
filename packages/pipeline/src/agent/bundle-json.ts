import type { AgentPlan } from '@codedecay/adapters';
import { VERSION } from '@codedecay/core';
import { adviceOf, checkRows } from '@codedecay/report';
import { CAVEATS, PROFILES, type Assignment } from './assignment';

const TASK_SOURCES: Record<string, string> = {
  coverage: 'test-proof',
  stryker: 'weak-test',
  mutation: 'weak-test',
  pit: 'weak-test',
  replay: 'weak-test',
  commands: 'configured-check',
  probes: 'configured-check',
  gate: 'finding',
};

/** The bundle in the shape that CodeDecay 0.4's consumers read. */
export function bundleData(
  { purpose, instructions, gaps, attachments, report }: Assignment,
  { profile }: AgentPlan,
) {
  const { name, handoff } = PROFILES[profile];
  const change = report?.change;
  const changedFiles = [
    ...(change?.files ?? []).map(({ file }) => ({ path: file, status: 'modified' })),
    ...(change?.tests ?? []).map((path) => ({ path, status: 'modified' })),
    ...(change?.deleted ?? []).map((path) => ({ path, status: 'deleted' })),
  ];
  const tasks = gaps.map((gap) => ({
    gap: gap.id,
    title: gap.message,
    priority: gap.severity === 'info' ? 'low' : gap.severity,
    source: TASK_SOURCES[gap.check] ?? 'tool-adapter',
    proof: gap.rule === 'unmeasured' ? 'missing-proof' : 'tool-evidence',
    detail: gap.detail ?? `${gap.message} ${adviceOf(gap)}`.trimEnd(),
    file: gap.file,
    line: gap.line,
    endLine: gap.endLine,
    sourceLines: gap.excerpt,
    mutation: gap.faults[0]?.diff,
    faults: gap.faults.map(({ edits, ...fault }) => fault),
    tests: gap.tests,
    testFile: gap.testFile,
    command: gap.rerun,
    scope: gap.file && { files: [gap.file], areas: [] },
  }));
  const rows = report ? checkRows(report) : [];
  const status = report?.summary.status;
  const verification = {
    status:
      status === 'passed'
        ? 'verified'
        : status === 'skipped' || !status
          ? 'not-run'
          : status === 'blocked'
            ? 'blocked'
            : 'failed',
    checks: rows.map(({ check, name, project, status, summary }) => ({
      kind: check,
      name,
      project,
      status,
      summary,
    })),
  };
  return {
    tool: 'CodeDecay',
    version: VERSION,
    mode: 'agent-task-bundle',
    status: tasks.length > 0 ? 'tasks-remaining' : 'clean',
    generatedAt: new Date().toISOString(),
    purpose,
    agentProfile: {
      id: profile,
      name,
      description: `Worded for ${name}.`,
      promptContext: purpose,
      handoff: [handoff],
    },
    verification,
    summary: {
      changedFiles: changedFiles.length,
      fixTasks: tasks.length,
      totalFixTasks: tasks.length,
      verificationStatus: verification.status,
    },
    prompt: [purpose, ...instructions].join(' '),
    instructions,
    evidence: {
      changedFiles,
      testProofEntries: (change?.files ?? []).map(({ diff, ...classes }) => classes),
      weakTestFindings: tasks.filter(({ source }) => source === 'weak-test'),
      missingTestFindings: tasks.filter(({ source }) => source === 'test-proof'),
      lost: change?.lost ?? [],
      rewritten: change?.rewritten ?? [],
      // CodeDecay 0.4 filled these from its diff analyser. They stay, so that its consumers' loops still run.
      ...Object.fromEntries(
        [
          'impactedAreas',
          'impactedRoutes',
          'symbolImpacts',
          'scopeFindings',
          'contractFindings',
          'edgeCases',
          'productFailureBundles',
        ].map((key) => [key, []]),
      ),
    },
    tasks,
    attachments,
    taskFilters: {},
    suggestedChecks: rows.map(({ check, name, rerun }) => ({
      source: TASK_SOURCES[check] === 'configured-check' ? 'configured-command' : 'tool-adapter',
      name,
      kind: check,
      command: rerun,
      willRun: false,
    })),
    skills: [],
    safety: {
      llmCalled: false,
      commandsExecuted: verification.status !== 'not-run',
      telemetrySent: false,
      cloudDependency: false,
      agentOutputTrusted: false,
    },
    limits: CAVEATS,
  };
}
