import {
  isFailure,
  overallStatus,
  slug,
  type CheckSections,
  type FailureMode,
  type NamedCommand,
  type Status,
} from '@codedecay/core';
import * as z from 'zod';
import { defineAdapter, type Adapter } from '../adapter';

const MODES: Partial<Record<Status, FailureMode>> = {
  skipped: 'command-denied',
  blocked: 'unsafe-command',
  timed_out: 'timeout',
  error: 'internal-error',
};

/** Commands and probes are lists under keys of their own, so these two are not in the registry. */
function commandList(kind: string, name: string): Adapter {
  return defineAdapter({
    kind,
    name,
    evidenceKind: 'execution',
    capabilities: [],
    timeoutMs: 120_000,
    settings: { list: z.custom<NamedCommand[]>() },
    plan: ({ settings: { list = [] } }) => ({
      command: list.map(({ command }) => command).join('; '),
      commands: list,
      plan: undefined,
      cache: false,
      runsTests: list.some((command) => command.kind === 'test'),
    }),
    async collect({ check: { commands = [] }, tryRun }) {
      const statuses: Status[] = [];
      for (const { command, timeoutMs } of commands)
        statuses.push((await tryRun(command, { timeoutMs })).status);
      const status = overallStatus(statuses);
      if (status === 'passed') return {};
      const message = `${statuses.filter(isFailure).length} of ${statuses.length} did not pass.`;
      return { failure: { status, mode: MODES[status] ?? 'nonzero-exit', message } };
    },
  });
}

export const commands = commandList('commands', 'Commands');
export const probes = commandList('probes', 'Probes');

export function nameCommands(section: CheckSections['commands'] = {}): NamedCommand[] {
  const titles = { test: 'Test', build: 'Build', start: 'Start' };
  return (['test', 'build', 'start'] as const).flatMap((kind) =>
    (section[kind] ?? []).map((command, at) => ({
      id: `${kind}-${at + 1}`,
      name: `${titles[kind]} command ${at + 1}`,
      kind,
      command,
    })),
  );
}

export function nameProbes(list: CheckSections['probes'] = []): NamedCommand[] {
  return list.map(({ name, command, timeoutMs }, at) => ({
    id: `probe-${slug(name) || at + 1}`,
    name: `Probe: ${name}`,
    kind: 'probe',
    command,
    timeoutMs,
  }));
}
