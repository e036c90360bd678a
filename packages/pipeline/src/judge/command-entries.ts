import type { CommandsPlan } from '@codedecay/adapters';
import {
  createMasker,
  isFailure,
  type CommandEntry,
  type CommandResult,
  type Evidence,
} from '@codedecay/core';
import type { PlannedCheck } from '../run/run-plan';
import { outputOf } from './adapter-entry';
import type { Draft } from './assessment';

/** One entry for each command or probe of a list. */
export function judgeCommands(
  check: PlannedCheck,
  evidence: Evidence,
  runId: string,
): { entries: CommandEntry[]; drafts: Draft[] } {
  const entries = (check.plan as CommandsPlan).commands.map(
    ({ id, name, kind, command }, at): CommandEntry => {
      const error = evidence.failure?.message ?? 'It did not run.';
      const run: CommandResult = evidence.runs[at] ?? {
        command: createMasker()(command),
        status: 'error',
        durationMs: 0,
        stdout: '',
        stderr: '',
        error,
      };
      return {
        id,
        name,
        kind,
        project: check.project,
        ...run,
        findings: [],
        cached: evidence.runId !== runId,
        rerun: check.rerun,
      };
    },
  );
  const drafts = entries
    .filter(({ status }) => isFailure(status))
    .map((entry): Draft => ({
      rule: `${entry.kind}-${entry.status.replace('_', '-')}`,
      severity: 'high',
      failing: true,
      message: `${entry.name} (${entry.command}): ${entry.error ?? `It exited with code ${entry.exitCode}.`}`,
      detail: outputOf(entry),
      identity: entry.id,
    }));
  return { entries, drafts };
}
