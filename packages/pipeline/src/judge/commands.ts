import {
  isFailure,
  type CommandResult,
  type CommandVerdict,
  type Evidence,
  type Masker,
  type Remark,
} from '@codedecay/core';
import type { PlannedCheck } from '../plan/run-plan';
import { outputOf } from './tool';

/** One verdict for each command or probe of a list. */
export function judgeCommands(
  { commands: named = [], project, rerun }: PlannedCheck,
  evidence: Evidence,
  runId: string,
  mask: Masker,
): { commands: CommandVerdict[]; remarks: Remark[] } {
  const error = evidence.failure?.message ?? 'It did not run.';
  const commands = named.map(({ id, name, kind, command }, at): CommandVerdict => {
    const notRun: CommandResult = {
      command: mask(command),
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
      project,
      ...(evidence.runs[at] ?? notRun),
      cached: evidence.runId !== runId,
      rerun,
    };
  });
  const remarks = commands
    .filter(({ status }) => isFailure(status))
    .map((one): Remark => ({
      rule: `${one.kind}-${one.status.replace('_', '-')}`,
      severity: 'high',
      failing: true,
      message: `${one.name} (${one.command}): ${one.error ?? `It exited with code ${one.exitCode}.`}`,
      detail: outputOf(one),
      identity: one.id,
      isBinding: true,
    }));
  return { commands, remarks };
}
