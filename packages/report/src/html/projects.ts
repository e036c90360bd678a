import { memoize, ownerFinder, unique, WORKSPACE_PROJECT, type Report } from '@codedecay/core';
import { summarize } from '../json/summary';
import { checkRows } from '../wording';
import { byName } from './markup';

/** The workspace's own checks and files have a project's name only because task runners need one. */
export function labelOf(project: string): string {
  return project === WORKSPACE_PROJECT ? 'The workspace' : project;
}

/** By name, with the workspace last. */
export function byProject(a: string, b: string): number {
  return Number(a === WORKSPACE_PROJECT) - Number(b === WORKSPACE_PROJECT) || byName(a, b);
}

export type ProjectOf = (file: string) => string;

export function projectFinder({ projects }: Report): ProjectOf {
  const ownerOf = ownerFinder(projects.filter(({ name }) => name !== WORKSPACE_PROJECT));
  return memoize((file) => ownerOf(file)?.name ?? WORKSPACE_PROJECT);
}

/** The projects that the page says something about. */
export function projectNames(report: Report): string[] {
  const { projects, findings, accepted = [], idle = [], change } = report;
  const inRun = projects.filter(({ name, status }) => name !== WORKSPACE_PROJECT && status !== 'not_run');
  const owned = [...checkRows(report), ...idle, ...findings, ...accepted, ...(change?.files ?? [])];
  return unique([...inRun.map(({ name }) => name), ...owned.map(({ project }) => project)]).sort(byProject);
}

/** A workspace check misses its threshold project by project, and only its sentences say in which. */
export function missedByProject({ toolAdapters }: Report): { project: string; sentence: string }[] {
  return toolAdapters
    .flatMap(({ project, missed = [] }) =>
      missed.map((sentence) => ({
        project: /^In (.+?), tests /.exec(sentence)?.[1] ?? project,
        sentence: sentence.replace(`In ${WORKSPACE_PROJECT}, `, 'In the workspace, '),
      })),
    )
    .sort((a, b) => byProject(a.project, b.project));
}

/** One project's share of all that a summary counts. */
export function narrow(report: Report, name: string, projectOf: ProjectOf): Report {
  const { change, summary, projects } = report;
  const isOwn = ({ project }: { project: string }) => project === name;
  const isInside = ({ file }: { file: string }) => projectOf(file) === name;
  const [results, toolAdapters] = [report.results.filter(isOwn), report.toolAdapters.filter(isOwn)];
  const status = projects.find((project) => project.name === name)?.status ?? 'not_run';
  const accepted = report.accepted?.filter(isOwn);
  return {
    ...report,
    summary: summarize(
      [...results, ...toolAdapters],
      summary.durationMs,
      status === 'not_run' ? 'skipped' : status,
    ),
    results,
    toolAdapters,
    findings: report.findings.filter(isOwn),
    gaps: report.gaps?.filter(isOwn),
    accepted: accepted?.length ? accepted : undefined,
    change: change && {
      ...change,
      files: change.files.filter(isOwn),
      lost: change.lost.filter(isOwn),
      deleted: change.deleted.filter((file) => isInside({ file })),
      roles: change.roles?.filter(isInside),
      edits: change.edits?.filter(isInside),
      removals: change.removals?.filter(isInside),
    },
  };
}
