import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOCAL_FOLDER, unique, type Config } from '@codedecay/core';
import { renderFiles, type Reported } from '@codedecay/report';

export const LATEST_FOLDER = `${LOCAL_FOLDER}/report`;
const RUNS_FOLDER = `${LOCAL_FOLDER}/runs`;

/**
 * Writes a run's folder and makes it the latest report. Both are built aside and renamed into place,
 * so that a crash or a full disk leaves no half of either. The caller holds the checkout's lock.
 */
export function archiveRun(
  root: string,
  reported: Reported,
  { formats, keepRuns }: Config['report'],
  { asLatest = true, extras = {} }: { asLatest?: boolean; extras?: Record<string, string> } = {},
): void {
  const staging = join(root, LOCAL_FOLDER, 'staging');
  const [run, latest, former] = [join(staging, 'run'), join(staging, 'latest'), join(staging, 'former')];
  rmSync(staging, { recursive: true, force: true });
  mkdirSync(run, { recursive: true });

  // The other formats, merging and the agent all start from the JSON.
  for (const [name, content] of [
    ...renderFiles(reported, unique(['json', ...formats])),
    ...Object.entries(extras),
  ])
    writeFileSync(join(run, name), content);
  for (const artifact of unique(reported.report.findings.flatMap(({ artifacts = [] }) => artifacts))) {
    if (existsSync(join(root, artifact)))
      cpSync(join(root, artifact), join(run, 'artifacts', artifact.split('/').at(-1) ?? ''));
  }
  cpSync(run, latest, { recursive: true });

  const runs = join(root, RUNS_FOLDER);
  mkdirSync(runs, { recursive: true });
  renameSync(run, join(runs, reported.report.runId));
  if (asLatest && existsSync(join(root, LATEST_FOLDER))) renameSync(join(root, LATEST_FOLDER), former);
  if (asLatest) renameSync(latest, join(root, LATEST_FOLDER));

  const expired = readdirSync(runs)
    .filter((name) => /^\d{8}T/.test(name) && name !== reported.report.runId)
    .sort()
    .reverse()
    .slice(keepRuns - 1);
  for (const path of [staging, ...expired.map((name) => join(runs, name))])
    rmSync(path, { recursive: true, force: true });
}
