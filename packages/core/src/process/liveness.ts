import { spawnSync } from 'node:child_process';
import { hasCode } from '../errors';
import { readTextIfPresent } from '../files/io';

/** When a process started. It tells the process from a later one with the same pid. */
export function startTimeOf(pid: number): string | undefined {
  if (process.platform === 'linux') {
    // Read from /proc, as slim containers have no `ps`. The fields follow the name, which may hold spaces.
    const fields = readTextIfPresent(`/proc/${pid}/stat`)?.split(') ').at(-1)?.split(' ');
    return fields?.[0] === 'Z' ? undefined : fields?.[19];
  }
  const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' };
  return (
    spawnSync('ps', ['-o', 'lstart=', '-p', String(pid)], { env })
      .stdout?.toString()
      .trim() || undefined
  );
}

export function isRunning(pid: number, startTime?: string): boolean {
  if (!Number.isInteger(pid) || pid <= 0) return false;
  try {
    process.kill(pid, 0);
    return startTime === undefined || startTimeOf(pid) === startTime;
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}
