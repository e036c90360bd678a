// A task runner starts a process for each check. They share the machine's cores by knowing of each other.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning } from '@codedecay/core';
import { privateFolder } from '../copy/places';

/** It holds an empty file, named by its id, for each process that has a busy lane. */
function busyFolder(): string {
  const folder = join(privateFolder(), 'busy');
  mkdirSync(folder, { recursive: true });
  return folder;
}

let busyLanes = 0;

/** Counts this process as busy, until the function that comes back is called. */
export function markBusy(): () => void {
  const mark = join(busyFolder(), String(process.pid));
  if (busyLanes++ === 0) writeFileSync(mark, '');
  return () => void (--busyLanes === 0 && rmSync(mark, { force: true }));
}

/** How many other processes have a busy lane. */
export function countPeers(): number {
  const folder = busyFolder();
  const others = readdirSync(folder).filter((name) => name !== String(process.pid));
  const ended = others.filter((name) => !isRunning(Number(name)));
  for (const name of ended) rmSync(join(folder, name), { force: true });
  return others.length - ended.length;
}
