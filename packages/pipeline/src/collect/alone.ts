import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { LOCAL_FOLDER, type Check, type Evidence, type Focus } from '@codedecay/core';
import { availableParallelism } from 'node:os';
import { createKeyMaker } from '../plan/keys';
import { ignoreLocalFolder } from '../run/checkout-lock';
import { newRunId, type Service } from '../run/run-plan';
import { readScope } from '../scope';
import type { Workspace } from '../workspace/workspace';
import { collect } from './collect';

export interface AloneOptions {
  focus?: Focus;
  services?: Service[];
  signal?: AbortSignal;
}

/** Collects one check outside any run: with no cache, no checkout lock and no evidence left behind. */
export async function collectAlone(
  workspace: Workspace,
  check: Check,
  { focus, services, signal }: AloneOptions = {},
): Promise<Evidence> {
  const { root, folder, projects, config } = workspace;
  ignoreLocalFolder(root);
  const key = await createKeyMaker(workspace, await readScope(root, projects, config.gate, {}))(check);
  const evidenceFolder = `${LOCAL_FOLDER}/checks/alone-${randomUUID()}`;
  try {
    return await collect(
      { ...key, focus },
      {
        workspace: folder,
        projects,
        runId: newRunId(),
        lockId: randomUUID(),
        evidenceFolder,
        cores: availableParallelism(),
        services,
        signal,
      },
    );
  } finally {
    rmSync(folder.path(evidenceFolder), { recursive: true, force: true });
  }
}
