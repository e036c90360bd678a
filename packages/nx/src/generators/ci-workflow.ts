import { writeWorkflow } from '@codedecay/pipeline';
import { logger, readNxJson, type GeneratorCallback, type Tree } from '@nx/devkit';
import { targetNamer, type PluginOptions } from '../plugin/options';
import { editorOf, formatterOf, workspaceOf } from './tree-editor';

export interface CiWorkflowOptions {
  ci?: 'github' | 'gitlab';
  shards?: number;
  pipeline?: 'merge-request' | 'branch';
  stage?: string;
  agents?: boolean;
  audit?: boolean;
}

export function ciWorkflow(
  tree: Tree,
  { ci, shards, pipeline, stage, audit, agents = false }: CiWorkflowOptions,
): GeneratorCallback {
  const nxJson = readNxJson(tree);
  const plugin = nxJson?.plugins?.find(
    (entry) => typeof entry === 'object' && entry.plugin.startsWith('@codedecay/nx'),
  );
  const nameOf = targetNamer(typeof plugin === 'object' ? (plugin.options as PluginOptions) : {});
  const options = { ci, shards, pipeline, stage, audit, branch: nxJson?.defaultBase, nx: { nameOf, agents } };
  for (const note of writeWorkflow(workspaceOf(tree), editorOf(tree), options)) logger.info(note);
  return formatterOf(tree);
}
