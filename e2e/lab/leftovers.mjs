import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';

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
  for (let tries = 0; tries < 40 && processesIn(folder).length > 0; tries++) await delay(250);
  return processesIn(folder);
}
