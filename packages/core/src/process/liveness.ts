import { spawnSync } from 'node:child_process';
import { basename } from 'node:path';
import { hasCode } from '../errors';
import { readTextIfPresent } from '../files/io';

export interface ProcessInfo {
  pid: number;
  parent: number;
  name: string;
  /** It tells the process from a later one with the same pid. */
  startTime: string;
}

export function processInfo(pid: number): ProcessInfo | undefined {
  if (process.platform === 'linux') {
    // Read from /proc, as slim containers have no `ps`.
    const [, name = '', rest = ''] =
      /\((.*)\) (.*)/s.exec(readTextIfPresent(`/proc/${pid}/stat`) ?? '') ?? [];
    const { 0: state, 1: parent, 19: startTime } = rest.split(' ');
    return startTime && state !== 'Z' ? { pid, parent: Number(parent), name, startTime } : undefined;
  }
  const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' };
  const line =
    spawnSync('ps', ['-o', 'ppid=,lstart=,comm=', '-p', String(pid)], { env }).stdout?.toString() ?? '';
  const [, parent, startTime, command = ''] = /^\s*(\d+)\s+(.*?\d{4})\s+(.*)/.exec(line) ?? [];
  return startTime ? { pid, parent: Number(parent), name: basename(command), startTime } : undefined;
}

/** The words that a process was started with. Outside Linux, a word with a space counts as several. */
export function argumentsOf(pid: number): string[] {
  if (process.platform === 'linux') return readTextIfPresent(`/proc/${pid}/cmdline`)?.split('\0') ?? [];
  return (
    spawnSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)])
      .stdout?.toString()
      .split(/\s+/) ?? []
  );
}

export function startTimeOf(pid: number): string | undefined {
  return processInfo(pid)?.startTime;
}

/** The nearest process of that name among those that started this one. */
export function findAncestor(name: string, pid = process.ppid): ProcessInfo | undefined {
  const info = pid > 0 ? processInfo(pid) : undefined;
  return !info || info.name === name ? info : findAncestor(name, info.parent);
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
