import type { RedteamReport } from '@codedecay/core';
import { codeBlock, escapeMarkdown } from '../markdown-text';
import { formatDuration } from '../wording';

export function renderRedteam({ configuredChecks, toolAdapterPlans, safety }: RedteamReport): string {
  const plans = [...configuredChecks, ...toolAdapterPlans];
  const blocks = plans.flatMap(({ project, name, command, cwd, timeoutMs, dependsOn, blockedReason }) => [
    `### ${escapeMarkdown(`${project}: ${name}`)}`,
    codeBlock(command, 'sh'),
    escapeMarkdown(
      `Runs in ${cwd === '.' ? 'the workspace root' : cwd}, for at most ${formatDuration(timeoutMs)}${dependsOn.length > 0 ? `, after ${dependsOn.join(', ')}` : ''}. ${blockedReason ?? 'The policy allows it.'}`,
    ),
  ]);
  const state = safety.allowCommands
    ? 'Commands are allowed, so `execute` would run these.'
    : 'Commands are off: `execute` runs none of these until `safety.allowCommands` is true.';
  return `${['## What CodeDecay would run', `Nothing was run. ${plans.length > 0 ? state : 'The config has no checks.'}`, ...blocks].join('\n\n')}\n`;
}
