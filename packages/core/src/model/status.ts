export type Status = 'passed' | 'failed' | 'skipped' | 'blocked' | 'timed_out' | 'error';

export type FailureMode =
  | 'command-denied'
  | 'unsafe-command'
  | 'missing-config'
  | 'missing-tool'
  | 'timeout'
  | 'internal-error'
  | 'nonzero-exit'
  | 'tool-finding'
  | 'no-evidence';

export const SEVERITIES = ['info', 'low', 'medium', 'high'] as const;
export type Severity = 'info' | 'low' | 'medium' | 'high';

const WORST_FIRST: Status[] = ['error', 'timed_out', 'failed', 'blocked', 'passed'];

/** One status for many: the worst, where a pass outweighs a skip and nothing at all is a skip. */
export function overallStatus(statuses: Status[]): Status {
  return WORST_FIRST.find((status) => statuses.includes(status)) ?? 'skipped';
}

export function isFailure(status: Status): boolean {
  return status !== 'passed' && status !== 'skipped';
}

export function severityRank(severity: Severity): number {
  return SEVERITIES.indexOf(severity);
}
