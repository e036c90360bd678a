export const NX_RUN = 'CODEDECAY_NX_RUN';

/** One invocation of `nx`, as its hooks see it. */
export interface NxRun {
  id: string;
  argv: readonly string[];
}

export function currentNxRun(): NxRun | undefined {
  const text = process.env[NX_RUN];
  return text ? (JSON.parse(text) as NxRun) : undefined;
}

/** Nx Agents call no hook and refuse uncached tasks, so for them the plan is cached and takes no lock. */
export function isDistributed(): boolean {
  return process.env['NX_CODEDECAY_DISTRIBUTED'] === 'true';
}
