import {
  groupBy,
  overallStatus,
  type Finding,
  type Project,
  type ProjectResult,
  type Status,
} from '@codedecay/core';

export function projectResults(
  projects: Pick<Project, 'name' | 'root' | 'dependencies'>[],
  inRun: Set<string>,
  entries: { project: string; status: Status }[],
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
