// The public API of both packages. Everything here is covered by the compatibility promise.
import type { Report } from '@codedecay/core';
import * as runners from '@codedecay/runners';

export { UsageError } from '@codedecay/core';
export type {
  AdapterEntry,
  ChangedFileReport,
  ChangeReport,
  CommandEntry,
  DoctorReport,
  EvidenceItem,
  EvidenceKind,
  FailureMode,
  Finding,
  LineClass,
  ProjectResult,
  Report,
  Severity,
  Status,
} from '@codedecay/core';
export { doctor, type DoctorOptions } from '@codedecay/pipeline';
export type { ExecuteOptions } from '@codedecay/runners';
export * from './harness';

/** Does what `codedecay execute` does, and returns `report.json`. Bad config or usage throws a `UsageError`. */
export async function execute(options: runners.ExecuteOptions = {}): Promise<Report> {
  return (await runners.execute(options)).report;
}
