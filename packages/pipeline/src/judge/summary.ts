import { groupBy, overallStatus, sum } from '@codedecay/core';
import type {
  AdapterEntry,
  CommandEntry,
  Finding,
  Project,
  ProjectResult,
  Status,
  Summary,
} from '@codedecay/core';

type Entry = AdapterEntry | CommandEntry;

export function summarize(entries: Entry[], durationMs: number): Summary {
  const count = (wanted: Status) => entries.filter(({ status }) => status === wanted).length;
  // An agent that ran is no evidence, so its success cannot turn a run that checked nothing into a pass.
  const deciding = entries.filter(({ kind, status }) => kind !== 'agent-process' || status !== 'passed');
  return {
    status: overallStatus(deciding.map(({ status }) => status)),
    total: entries.length,
    passed: count('passed'),
    failed: count('failed'),
    skipped: count('skipped'),
    blocked: count('blocked'),
    timedOut: count('timed_out'),
    errors: count('error'),
    durationMs,
    savedMs: sum(entries, (entry) => (entry.cached ? entry.durationMs : 0)),
  };
}

export function projectResults(
  projects: Pick<Project, 'name' | 'root' | 'dependencies'>[],
  inRun: Set<string>,
  entries: Entry[],
  findings: Finding[],
): ProjectResult[] {
  const byProject = groupBy(entries, ({ project }) => project);
  // A workspace check fails a project through the findings in its files.
  const failing = new Set(
    findings.filter((finding) => finding.failing && finding.file).map(({ project }) => project),
  );
  return projects.map(({ name, root, dependencies }) => {
    const statuses = [
      ...(byProject.get(name) ?? []).map(({ status }) => status),
      ...(failing.has(name) ? ['failed' as const] : []),
    ];
    return {
      name,
      root,
      status: statuses.length > 0 || inRun.has(name) ? overallStatus(statuses) : 'not_run',
      dependencies,
    };
  });
}
