import { configureProject } from '@codedecay/pipeline';
import { logger, type Tree } from '@nx/devkit';
import { editorOf, workspaceOf } from './tree-editor';

export interface ConfigurationOptions {
  project: string;
  checks?: string[];
}

export function configuration(tree: Tree, { project, checks }: ConfigurationOptions): void {
  for (const note of configureProject(workspaceOf(tree), editorOf(tree), project, checks)) logger.warn(note);
}
