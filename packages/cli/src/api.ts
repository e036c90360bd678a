// The public API of both packages. The build publishes these declarations with core's report types.
import type { DoctorReport, Report, Shard } from '@codedecay/core';
import * as pipeline from '@codedecay/pipeline';
import * as runners from '@codedecay/runners';

export { UsageError } from '@codedecay/core';
export * from './harness';

export interface DoctorOptions {
  /** The top of the workspace. By default, the current folder. */
  cwd?: string;
  /** Also write `.codedecay/local/config-preview.yml`. */
  writeConfigPreview?: boolean;
}

/** Says for each project which checks are ready. It only reads files. */
export function doctor(options: DoctorOptions = {}): DoctorReport {
  return pipeline.doctor(options);
}

export interface ExecuteOptions {
  /** The top of the workspace. By default, the current folder. */
  cwd?: string;
  /** Judge the lines changed since the merge base with this branch or commit. Without it, everything. */
  base?: string;
  /** Only these projects. */
  projects?: string[];
  /** Only checks of these kinds. */
  checks?: string[];
  /** Every project, also those that the change does not affect. */
  all?: boolean;
  shard?: Shard;
  /** By default, the workspace's task runner where CodeDecay is set up in it. */
  runner?: 'nx' | 'turbo' | 'none';
  signal?: AbortSignal;
}

/** Does what `codedecay execute` does, and returns `report.json`. Bad config or usage throws a `UsageError`. */
export async function execute(options: ExecuteOptions = {}): Promise<Report> {
  return (await runners.execute(options)).report;
}
