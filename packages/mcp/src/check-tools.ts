import { resolve } from 'node:path';
import { formatJson, relativeInside, UsageError, VERSION } from '@codedecay/core';
import { doctor, findWorkspaceRoot, openFolder, redteam } from '@codedecay/pipeline';
import { renderDoctor, renderMarkdown, renderRedteam } from '@codedecay/report';
import { execute, workspaceFromFiles } from '@codedecay/runners';
import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { withProgress } from './progress';
import { READS_ONLY, reply, RUNS_COMMANDS } from './reply';

const common = {
  cwd: z.string().optional().describe("A folder in the server's checkout. By default, its top."),
  format: z
    .enum(['markdown', 'json'])
    .default('markdown')
    .describe('The form of the text. The structured content is always there.'),
};

export function registerCheckTools(server: McpServer, root: string, stopped: AbortSignal): void {
  function workspaceAt(cwd = '.'): string {
    const path = resolve(root, cwd);
    if (relativeInside(root, openFolder(path).workspaceRoot) === undefined)
      throw new UsageError(`This server is bound to ${root}, and ${cwd} lies outside it.`);
    return findWorkspaceRoot(path);
  }

  server.registerTool(
    'doctor',
    {
      description:
        'Says for each project which checks are ready, what is missing and what would fit. It only reads files.',
      inputSchema: z.object(common),
      annotations: READS_ONLY,
    },
    ({ cwd, format }) =>
      reply(() => doctor({ cwd: workspaceAt(cwd) }), format === 'json' ? formatJson : renderDoctor),
  );

  server.registerTool(
    'execute_configured_checks',
    {
      description:
        'Runs the checks in the CodeDecay config, and returns the report. Without confirmExecution it runs nothing and returns the plan. Commands also need safety.allowCommands in the config. Give a base to learn which of your changed lines the tests prove.',
      inputSchema: z.object({
        ...common,
        confirmExecution: z.boolean().default(false),
        base: z
          .string()
          .optional()
          .describe('A branch or commit, such as main or HEAD. Without it, everything is judged.'),
      }),
      annotations: RUNS_COMMANDS,
    },
    ({ cwd, format, confirmExecution, base }, context) => {
      let markdown = '';
      return reply(
        async () => {
          const workspace = workspaceFromFiles(workspaceAt(cwd));
          const notes = [
            'Commands come from the config only, and run only with confirmExecution and safety.allowCommands.',
          ];
          const envelope = {
            mode: 'mcp-execute',
            executed: confirmExecution,
            safety: {
              confirmExecutionRequired: true,
              confirmExecution,
              allowCommands: workspace.config.safety.allowCommands,
              notes,
            },
          };
          if (confirmExecution) {
            const signal = AbortSignal.any([stopped, context.mcpReq.signal]);
            const { report } = await withProgress(context, (observer) =>
              execute({ cwd: workspace.root, base, signal }, observer),
            );
            markdown = renderMarkdown(report);
            return { ...report, ...envelope };
          }
          const plan = redteam(workspace);
          markdown = `${renderRedteam(plan)}\nCall again with confirmExecution: true to run them.\n`;
          return {
            tool: 'CodeDecay',
            version: VERSION,
            generatedAt: plan.generatedAt,
            ...envelope,
            summary: {
              status: 'not_confirmed',
              total: 0,
              passed: 0,
              failed: 0,
              skipped: 0,
              blocked: 0,
              timedOut: 0,
              errors: 0,
              durationMs: 0,
            },
            results: [],
            toolAdapters: [],
            plan: { configuredChecks: plan.configuredChecks, toolAdapterPlans: plan.toolAdapterPlans },
            configSource: workspace.file && resolve(workspace.root, workspace.file),
          };
        },
        (data) => (format === 'json' ? formatJson(data) : markdown),
      );
    },
  );
}
