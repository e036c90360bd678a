import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';

const GRACE_MS = 10_000;
/** A plugin worker of Nx whose parent was killed before it could connect waits for half a minute, and then ends. */
const NX_WORKER_GRACE_MS = 40_000;

function processesIn(folder) {
  // Only Linux shows other processes' folders without more tools.
  const pids = process.platform === 'linux' ? readdirSync('/proc').filter((name) => /^\d+$/.test(name)) : [];
  return pids.flatMap((pid) => {
    try {
      if (!readlinkSync(`/proc/${pid}/cwd`).startsWith(folder)) return [];
      return [`${pid} ${readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ')}`];
    } catch {
      return [];
    }
  });
}

/** The processes that still work in a folder after a grace period. A port that is still open has one of them. */
export async function leftoversIn(folder) {
  const since = Date.now();
  const mayYetEnd = (line) =>
    Date.now() - since < (line.includes('plugin-worker.js') ? NX_WORKER_GRACE_MS : GRACE_MS);
  while (processesIn(folder).some(mayYetEnd)) await delay(250);
  return processesIn(folder);
}
