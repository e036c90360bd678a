import { CheckFailure, LOCAL_FOLDER } from '@codedecay/core';
import * as z from 'zod';
import { defineAdapter, exitFailure } from '../adapter';

const AGENT_PROFILES = ['generic', 'codex', 'claude-code', 'cursor', 'pi', 'opencode', 'desktop'] as const;

export interface AgentPlan {
  command?: string;
  profile: (typeof AGENT_PROFILES)[number];
  bundleFormat: 'markdown' | 'json';
  /** Relative to the workspace. The pipeline writes the bundle before the command runs. */
  bundlePath: string;
  onExecute: boolean;
}

export const agentProcess = defineAdapter({
  kind: 'agent-process',
  configKey: 'agentProcess',
  name: 'Agent Process',
  evidenceKind: 'agent-suggestion',
  capabilities: ['agent-reasoning'],
  timeoutMs: 300_000,
  settings: {
    profile: z.enum(AGENT_PROFILES).describe('Which agent reads the bundle. It changes the wording only.'),
    bundleFormat: z.enum(['markdown', 'json']),
    onExecute: z
      .boolean()
      .describe('With false, "execute" does not start it. "add-tests" and the lock still do.'),
  },
  workspaceOnly: true,

  plan({ settings: { command, profile = 'generic', bundleFormat = 'markdown', onExecute = true } }) {
    const bundlePath = `${LOCAL_FOLDER}/agent-process/bundle.${bundleFormat === 'json' ? 'json' : 'md'}`;
    const plan: AgentPlan = { command, profile, bundleFormat, bundlePath, onExecute };
    return {
      command: command ?? '<agent command required>',
      plan,
      cache: false,
      handed: { profile, bundleFormat, bundlePath },
    };
  },

  async collect({ plan, folder, run }) {
    if (!plan.command) {
      throw new CheckFailure(
        'missing-config',
        'No agent is named. Set toolAdapters.agentProcess.command.',
        'skipped',
      );
    }
    const env = {
      CODEDECAY_AGENT_BUNDLE_PATH: folder.workspace.path(plan.bundlePath),
      CODEDECAY_AGENT_BUNDLE_RELATIVE_PATH: plan.bundlePath,
      CODEDECAY_AGENT_BUNDLE_FORMAT: plan.bundleFormat,
      CODEDECAY_AGENT_PROFILE: plan.profile,
      CODEDECAY_AGENT_OUTPUT_UNTRUSTED: '1',
    };
    return { failure: exitFailure(await run(plan.command, { env })) };
  },
});
