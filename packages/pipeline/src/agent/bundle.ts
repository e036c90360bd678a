import type { AgentPlan } from '@codedecay/adapters';
import { formatJson } from '@codedecay/core';
import { codeBlock, escapeMarkdown, gapBlock, scopeOf, tallyOf, verdictOf } from '@codedecay/report';
import { CAVEATS, PROFILES, type Assignment } from './assignment';
import { bundleData } from './bundle-json';

export function renderBundle(assignment: Assignment, plan: AgentPlan): string {
  return plan.bundleFormat === 'json'
    ? formatJson(bundleData(assignment, plan))
    : bundleMarkdown(assignment, plan);
}

function bundleMarkdown(
  { purpose, instructions, gaps, attachments = [], report }: Assignment,
  { profile }: AgentPlan,
): string {
  const list = (items: string[]) => items.map((item) => `- ${item}`).join('\n');
  const tasks = gaps.flatMap((gap, at) => [
    `### Task ${at + 1}`,
    gapBlock(gap, { isWhole: true }),
    'Check the fix with:',
    codeBlock(gap.rerun, 'sh'),
  ]);
  return `${[
    '# CodeDecay task bundle',
    `For ${PROFILES[profile].name}. ${purpose}`,
    ...(report ? [escapeMarkdown(`${verdictOf(report)} (${tallyOf(report)}). ${scopeOf(report)}`)] : []),
    '## Instructions',
    list(instructions),
    '## Tasks',
    ...(tasks.length > 0 ? tasks : ['There are none.']),
    ...attachments.flatMap(({ title, text, quoted }) => [
      `## ${escapeMarkdown(title)}`,
      escapeMarkdown(text),
      ...(quoted ? [codeBlock(quoted)] : []),
    ]),
    '## Limits',
    list(CAVEATS),
  ].join('\n\n')}\n`;
}
