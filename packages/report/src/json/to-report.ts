import { join } from 'node:path';
import { VERSION, WORKSPACE_PROJECT } from '@codedecay/core';
import type { AdapterEntry, CommandEntry, Report, ToolVerdict, Verdict } from '@codedecay/core';
import type { Reported } from '../files';
import { renderLcov } from '../lcov';
import { finishItem, itemOfRemark, itemsOfTool } from './evidence-items';
import { summarize } from './summary';

/** A verdict as `report.json`, whose shape is that of CodeDecay 0.4 with fields added. */
export function toReported(verdict: Verdict, workspaceRoot: string): Reported {
  const { runId, generatedAt, scope, projects, findings, gaps, accepted, change, shard, configFile } =
    verdict;
  const results = verdict.commands.map((command): CommandEntry => ({ ...command, findings: [] }));
  const toolAdapters = [...verdict.tools.map(toolEntry), ...gateEntry(verdict)];
  const report: Report = {
    schemaVersion: 1,
    tool: 'CodeDecay',
    version: VERSION,
    generatedAt,
    runId,
    summary: summarize([...results, ...toolAdapters], verdict.durationMs, verdict.status),
    scope,
    projects,
    results,
    toolAdapters,
    idle: verdict.idle?.length ? verdict.idle : undefined,
    findings,
    gaps,
    mustClose: verdict.mustClose,
    accepted: accepted.length > 0 ? accepted : undefined,
    change,
    audit: verdict.audit,
    shard,
    configSource: configFile && join(workspaceRoot, configFile),
  };
  return { report, mutation: verdict.mutation, lcov: () => renderLcov(verdict.coverage) };
}

function toolEntry(tool: ToolVerdict): AdapterEntry {
  const {
    kind,
    name,
    project,
    command,
    status,
    durationMs,
    summary,
    timeoutMs,
    outcome,
    cached,
    toolVersion,
    rerun,
  } = tool;
  const evidence = itemsOfTool(tool);
  // CodeDecay 0.4 gave weak mutants this mode, and its consumers read it.
  const isWeak = outcome?.mode === 'tool-finding' && tool.assessments.some((one) => one.kind === 'mutation');
  const missed = tool.assessments.flatMap((one) => one.missed ?? []);
  return {
    kind,
    name,
    project,
    command,
    status,
    durationMs,
    summary,
    evidence,
    timeoutMs,
    missed: missed.length > 0 ? missed : undefined,
    failure: outcome && { mode: isWeak ? 'no-evidence' : outcome.mode, message: outcome.message, evidence },
    cached,
    toolVersion,
    rerun,
    tests: tool.tests?.map(({ id, name, status, file, line, durationMs }) => ({
      id,
      name,
      status,
      file,
      line,
      durationMs,
    })),
  };
}

/** The entry that carries the run's own findings into the counts. */
function gateEntry({ gate }: Verdict): AdapterEntry[] {
  if (!gate) return [];
  const { status, summary, remarks, rerun } = gate;
  const source = { kind: 'codedecay', name: 'Gate', id: 'gate' } as const;
  const evidence = remarks.map((remark) => finishItem(itemOfRemark(remark), source, 'diff'));
  const failure = { mode: 'no-evidence', message: summary, evidence } as const;
  const names = { kind: 'gate', name: 'Gate', project: WORKSPACE_PROJECT, command: rerun };
  return [{ ...names, status, durationMs: 0, summary, evidence, failure, cached: false, rerun }];
}
