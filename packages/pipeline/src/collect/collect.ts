import { rmSync } from 'node:fs';
import { adapters, commands, custom, probes, type Adapter, type Collected } from '@codedecay/adapters';
import {
  checkError,
  CheckFailure,
  isAlive,
  isFailure,
  listSome,
  messageOf,
  plural,
  readOwnText,
  withTemporaryFolder,
  type CheckKey,
  type Evidence,
  type Failure,
} from '@codedecay/core';
import { readEvidence, writeEvidence } from './evidence-file';
import { digestOf } from '../plan/keys';
import { REPLAY } from '../plan/replay';
import { identified } from './identify';
import { collectReplay } from './replay';
import { editedSince } from '../change/snapshots';
import { createContext, createWorkshop, type CollectOptions } from './context';
import { environmentOf } from '../plan/environment';
import { portable } from './portable';
import { withServers } from './servers';

const collectors: Pick<Adapter, 'kind' | 'collect'>[] = [
  commands,
  probes,
  custom,
  { kind: REPLAY, collect: collectReplay },
  ...adapters,
];

/** Runs one check and writes its evidence. Whatever goes wrong with the tool is in the evidence, not thrown. */
export async function collect(key: CheckKey, options: CollectOptions): Promise<Evidence> {
  const { workspace, runId, evidenceFolder } = options;
  const former = readEvidence(workspace.path(evidenceFolder));
  // Another project's gate may be reading evidence that is being completed.
  if (typeof former !== 'object' || !former.awaits)
    rmSync(workspace.path(evidenceFolder), { recursive: true, force: true });

  const evidence = await withTemporaryFolder((scratch) =>
    withServers(key, options, async (): Promise<Evidence> => {
      const started = performance.now();
      const workshop = createWorkshop(key, options, scratch);
      const { runs, memory, secrets, awaits } = workshop;
      const observed = await observe(key, () => createContext(key, options, workshop), options.signal);
      const collected = identified(observed, (file) => readOwnText(workspace.path(file)));
      const edited = editFailure(options);
      if (!edited) memory.save();
      const failure = edited ?? collected.failure ?? testFailure(collected);
      secrets.add(environmentOf(key.check, workspace));
      return {
        schemaVersion: 1,
        check: key.check.id,
        key: digestOf(key),
        runId,
        durationMs: Math.round(performance.now() - started),
        ...portable({ ...collected, failure, runs }, { root: workspace.workspaceRoot, scratch }, secrets),
        ...(awaits.length > 0 && !failure && !areAllKilled(collected) && { awaits, isProvisional: true }),
      };
    }),
  );
  writeEvidence(workspace.path(evidenceFolder), evidence);
  return evidence;
}

/** Breakage fails the collect task, so that no cache pins a flake. Findings do not. */
export function isBroken({ failure }: Evidence): boolean {
  return failure !== undefined && isFailure(failure.status);
}

async function observe(
  { check }: CheckKey,
  contextOf: () => ReturnType<typeof createContext>,
  signal?: AbortSignal,
): Promise<Collected> {
  try {
    const adapter = collectors.find(({ kind }) => kind === check.adapter);
    if (!adapter) throw new Error(`there is no adapter "${check.adapter}"`);
    return await adapter.collect(contextOf());
  } catch (error) {
    if (error instanceof CheckFailure) return { failure: error.failure };
    const message = signal?.aborted ? 'It was cancelled.' : `The check could not finish: ${messageOf(error)}`;
    return { failure: checkError('internal-error', message) };
  }
}

/** A task runner would store the result under the old files' hash, and give it back once the edit is undone. */
function editFailure({ workspace, snapshots = [] }: CollectOptions): Failure | undefined {
  const edited = editedSince(snapshots, (file) => readOwnText(workspace.path(file)));
  const message = `${listSome(edited)} changed while the check ran, so its result is not kept. Run it again.`;
  return edited.length > 0 ? checkError('no-evidence', message) : undefined;
}

function areAllKilled({ mutants, edits, replay }: Collected): boolean {
  return (
    (mutants ?? edits ?? replay?.killedOnlyBefore)?.every((fault) => !isAlive(fault) && !fault.doubt) ?? false
  );
}

function testFailure({ tests = [] }: Collected): Failure | undefined {
  const count = (wanted: string) => tests.filter(({ status }) => status === wanted).length;
  const parts = [
    count('failed') > 0 && `${plural(count('failed'), 'test')} failed`,
    count('broken') > 0 && `${plural(count('broken'), 'test file')} could not run`,
  ].filter(Boolean);
  return parts.length > 0
    ? { status: 'failed', mode: 'nonzero-exit', message: `${parts.join(', and ')}.` }
    : undefined;
}
