import { join } from 'node:path';
import { readSealed, seal, splitLines, sum, unique, UsageError, BUILD, type Report } from '@codedecay/core';
import { toReported, type Reported } from '@codedecay/report';
import { createScope } from '../change/scope';
import { admit, type Result } from '../judge/admit';
import { judge, type Case } from '../judge/judge';
import { newRunId, type RunPlan } from '../plan/run-plan';

const FILE = 'shard.json';

/** All that the judge was given for one share of a run, so that the merge can judge all shares as one. */
interface StoredShard {
  /** The plan and the evidence are private to the version that wrote them. */
  version: string;
  plan: RunPlan;
  results: Record<string, Result>;
  edited: string[];
  /** The source files that the judge reads, since the merge may have no checkout. */
  texts: Record<string, string>;
}

/** The file that goes into a shard's run folder, by its name. */
export function packShard(shard: Case): Record<string, string> {
  const { scope, masks, edited } = shard;
  const read = new Map<string, string | undefined>();
  const textOf = (file: string) => read.set(file, scope.textOf(file)).get(file);
  judge({ ...shard, scope: { ...scope, textOf } }).mutation();
  // Another shard's evidence may give a class to the lines of any changed source.
  for (const { file, kind } of scope.files) if (kind === 'source') textOf(file);

  const masked = (text: string) =>
    splitLines(text)
      .map((line) => `${masks.source(line)}\n`)
      .join('');
  const checks = shard.plan.checks.map((check) => ({
    ...check,
    plan: undefined,
    mutation: undefined,
    suites: [],
    args: [],
    testEnv: {},
    services: undefined,
    command: masks.command(check.command),
    commands: check.commands?.map((one) => ({ ...one, command: masks.command(one.command) })),
  }));
  const admitted = new Map(
    shard.checks.map((check) => [
      check.id,
      admit(check, shard.results.get(check.id) ?? 'missing', scope, shard.plan.runId),
    ]),
  );
  const stored: StoredShard = {
    version: BUILD,
    plan: { ...shard.plan, checks },
    results: Object.fromEntries(admitted),
    edited,
    texts: Object.fromEntries(
      [...read].flatMap(([file, text]) => (text === undefined ? [] : [[file, masked(text)]])),
    ),
  };
  return { [FILE]: seal(stored) };
}

/** Judges the evidence of all shards once. Nothing comes back where a folder was written without any. */
export function judgeShards(runs: { folder: string; report: Report }[], root: string): Reported | undefined {
  const stored = runs.map(({ folder }) => readSealed<StoredShard>(join(folder, FILE)));
  const builds = unique(stored.flatMap((one) => (typeof one === 'object' ? one.version : [])));
  // Each may have split the projects in another way.
  if (builds.length > 1)
    throw new UsageError(
      `The shards come from different builds of CodeDecay (${builds.join(', ')}). Run all of them with one.`,
    );
  const shards = runs.flatMap((run, at) => unpack(run, stored[at]) ?? []);
  const [first] = shards;
  if (!first || shards.length < runs.length) return undefined;

  const runId = newRunId();
  const ownerOf = new Map(
    shards.flatMap((shard) => shard.plan.selection.checks.map((id) => [id, shard] as const)),
  );
  const planned = first.plan.checks.map(
    (check) => ownerOf.get(check.id)?.plan.checks.find(({ id }) => id === check.id) ?? check,
  );
  // Evidence that a shard made itself is no cache hit of the whole run.
  const results = shards.flatMap(({ plan, results }) =>
    Object.entries(results).map(([id, result]): [string, Result] => [
      id,
      typeof result === 'object' && result.runId === plan.runId ? { ...result, runId } : result,
    ]),
  );
  const now = new Date();
  const plan: RunPlan = {
    ...first.plan,
    runId,
    startedMs: now.getTime() - sum(runs, ({ report }) => report.summary.durationMs),
    shard: undefined,
    checks: planned,
    selection: {
      ...first.plan.selection,
      projects: shards.flatMap((one) => one.plan.selection.projects),
      checks: [...ownerOf.keys()],
    },
    error: shards.find((one) => one.plan.error)?.plan.error,
  };
  const texts: StoredShard['texts'] = Object.assign({}, ...shards.map((one) => one.texts));
  // Each shard has compared its own files' times with its own reports.
  const change = { ...plan.change, files: plan.change.files.map((file) => ({ ...file, modifiedMs: 0 })) };
  const asStored = (text: string) => text;
  const verdict = judge({
    plan,
    scope: createScope(change, plan.projects, plan.config.gate, (file) => texts[file]),
    checks: planned.filter(({ id }) => ownerOf.has(id)),
    results: new Map(results),
    edited: unique(shards.flatMap(({ edited }) => edited)),
    masks: { source: asStored, command: asStored },
    now,
  });
  return toReported(verdict, root);
}

function unpack(
  { folder, report }: { folder: string; report: Report },
  stored?: StoredShard | string,
): StoredShard | undefined {
  const path = join(folder, FILE);
  if (typeof stored === 'object' && stored.version === BUILD && stored.plan.runId === report.runId)
    return stored;
  // Reports alone cannot decide a line that a shard has left to the merge.
  if (!report.shard?.defers) return undefined;
  throw new UsageError(
    `${path} is missing, damaged or from another version of CodeDecay, and its shard leaves lines to the merge. Keep each shard's whole folder, and merge with the version that made it.`,
  );
}
