// Nx loads this file for every command, so it holds only what decides whether the rest is needed.
import { stampOf } from '@codedecay/core';
import type { CreateNodesV2, PostTasksExecution, PreTasksExecution } from '@nx/devkit';
import { untilFilesChange } from './plugin/inference-cache';
import { isDistributed, NX_RUN, type NxRun } from './plugin/nx-run';
import { namesGate, targetNamer, type PluginOptions } from './plugin/options';

export type { PluginOptions };

export const name = '@codedecay/nx/plugin';

export const createNodes: CreateNodesV2<PluginOptions> = [
  // Nx watches these files anyway. Matching more would make every project affected when one is deleted.
  '{nx.json,**/project.json,**/package.json}',
  async (files, options, { workspaceRoot }) => {
    // Another build of this plugin may infer other targets.
    const inputs = [files, options, isDistributed(), process.version, __filename, stampOf(__filename).text];
    const projects = await untilFilesChange(workspaceRoot, inputs, async (onRead) => {
      const { inferProjects } = await import('./plugin/infer');
      return inferProjects(workspaceRoot, files, options, onRead);
    });
    return [['nx.json', { projects }]];
  },
];
export const createNodesV2 = createNodes;

/** Executors see neither `--base` nor an id of the run, so they get both from here. */
export const preTasksExecution: PreTasksExecution<PluginOptions> = (options, { id, argv }) => {
  process.env[NX_RUN] = JSON.stringify({ id, argv } satisfies NxRun);
  // This process is idle while the tasks run. What fails to load here fails again, aloud, at the end.
  if (argv.some(namesGate(targetNamer(options))))
    setImmediate(() => void import('./plugin/end-run').catch(() => {})).unref();
};

/** The only place that sees the end of a whole run, also one in which tasks failed. */
export const postTasksExecution: PostTasksExecution<PluginOptions> = async (options, context) => {
  const nameOf = targetNamer(options);
  const hasPlanned = `codedecay:${nameOf('plan')}` in context.taskResults;
  if (!hasPlanned && !context.argv.some(namesGate(nameOf))) return;
  const { endRun } = await import('./plugin/end-run');
  await endRun(context, nameOf, hasPlanned);
};
