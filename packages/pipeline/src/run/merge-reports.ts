import {
  groupBy,
  linesOf,
  sum,
  unique,
  UsageError,
  WORKSPACE_PROJECT,
  type ChangeReport,
  type Finding,
  type Report,
} from '@codedecay/core';
import { summarize, type Reported } from '@codedecay/report';
import { worstFirst } from '../judge/findings';
import { projectResults } from '../judge/summary';
import { newRunId } from '../plan/run-plan';

/** Joins the reports of runs that kept no evidence: narrowed runs, and the shards of CodeDecay 0.5. */
export function mergeReports(runs: Reported[]): Reported {
  const reports = runs
    .map(({ report }) => report)
    .sort((a, b) => (a.shard?.index ?? 0) - (b.shard?.index ?? 0));
  const [first] = reports;
  if (!first) throw new UsageError('There is no run to merge. Name the folders that hold each report.json.');

  if (reports.length > 1 && reports.some(({ audit }) => audit))
    throw new UsageError(
      'Only the whole folders of the shards of one audit can be merged, by the version that made them.',
    );
  const change =
    first.change &&
    mergeChanges(
      first.change,
      reports.flatMap((report) => report.change ?? []),
    );
  // Each shard calls the others' lines unmeasured. Only what none of them measured still is.
  const unmeasured = new Map(change?.files.map(({ file, unmeasured }) => [file, unmeasured]));
  const measures = ({ toolAdapters }: Report, project: string) =>
    toolAdapters.some(
      (entry) =>
        [project, WORKSPACE_PROJECT].includes(entry.project) &&
        entry.evidence.some(({ kind }) => kind === 'coverage' || kind === 'mutation'),
    );
  const isSettled = ({ rule, file = '', line = 0, project }: Finding, from: Report) =>
    rule === 'unmeasured' &&
    (!unmeasured.get(file)?.includes(line) ||
      (!measures(from, project) && reports.some((other) => measures(other, project))));
  const findings = distinct(
    reports
      .flatMap((report) => report.findings.filter((finding) => !isSettled(finding, report)))
      .sort(worstFirst),
    ({ fingerprint }) => fingerprint,
  );

  const results = reports.flatMap((report) => report.results);
  const toolAdapters = distinct(
    reports.flatMap((report) => report.toolAdapters),
    (entry) => (entry.kind === 'gate' ? entry.summary : entry),
  );
  const entries = [...results, ...toolAdapters];
  const inRun = new Set(
    reports.flatMap(({ projects }) =>
      projects.filter(({ status }) => status !== 'not_run').map(({ name }) => name),
    ),
  );
  const accepted = distinct(
    reports.flatMap((report) => report.accepted ?? []),
    ({ id }) => id,
  );
  const report: Report = {
    ...first,
    runId: newRunId(),
    generatedAt: new Date().toISOString(),
    summary: summarize(
      entries,
      sum(reports, ({ summary }) => summary.durationMs),
    ),
    projects: projectResults(first.projects, inRun, entries, findings),
    results,
    toolAdapters,
    idle: reports.some(({ idle }) => idle) ? reports.flatMap(({ idle = [] }) => idle) : undefined,
    findings,
    gaps:
      first.gaps &&
      distinct(
        reports.flatMap(({ gaps = [] }) => gaps),
        ({ id }) => id,
      ),
    accepted: accepted.length > 0 ? accepted : undefined,
    change,
    mustClose: undefined,
    shard: undefined,
  };
  const mutation = () => {
    const parts = runs
      .map((run) => run.mutation())
      .filter(Boolean)
      .map((text) => JSON.parse(text) as { files: object });
    return parts[0]
      ? JSON.stringify({ ...parts[0], files: Object.assign({}, ...parts.map(({ files }) => files)) })
      : '';
  };
  return { report, mutation, lcov: () => runs.map(({ lcov }) => lcov()).join('') };
}

export function assertOneRun(reports: Report[]): void {
  const differing = (what: string, valueOf: (report: Report) => unknown) => {
    const values = unique(reports.map((report) => String(valueOf(report) ?? 'none')));
    if (values.length > 1)
      throw new UsageError(
        `These runs cannot be merged: their ${what} differ (${values.join(', ')}). Merge the shards of one run.`,
      );
  };
  differing('commits', ({ scope }) => scope.head);
  differing('bases', ({ change }) => change?.base);
  differing('scopes', ({ scope }) => scope.kind);
  differing('shard counts', ({ shard }) => shard?.count);

  const count = reports[0]?.shard?.count ?? 0;
  for (const index of linesOf([1, count])) {
    const given = reports.filter(({ shard }) => shard?.index === index).length;
    if (given !== 1)
      throw new UsageError(
        `Shard ${index} of ${count} is ${given === 0 ? 'missing' : 'given twice'}. Name each shard's folder once.`,
      );
  }
}

function mergeChanges(first: ChangeReport, all: ChangeReport[]): ChangeReport {
  // A run that measured a file and found it excluded by the tool's own settings does not list it.
  const versions = [
    ...groupBy(
      all.flatMap(({ files }) => files),
      ({ file }) => file,
    ).values(),
  ].filter(({ length }) => length === all.length);
  return {
    ...first,
    files: versions.map((same) =>
      same.reduce((best, next) => (next.unmeasured.length < best.unmeasured.length ? next : best)),
    ),
    lost: all.flatMap(({ lost }) => lost),
    rewritten: all.flatMap(({ rewritten }) => rewritten),
  };
}

function distinct<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...groupBy(items, keyOf).values()].flatMap((same) => same.slice(0, 1));
}
