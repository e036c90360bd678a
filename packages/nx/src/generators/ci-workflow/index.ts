import { packageManagerOf, unique, UsageError, type ReportFormat } from '@codedecay/core';
import { readConfigIn, setInConfig } from '@codedecay/pipeline';
import { logger, readNxJson, type Tree } from '@nx/devkit';
import { stringify } from 'yaml';
import { targetNamer, type PluginOptions } from '../../plugin/options';
import { editorOf, workspaceOf } from '../tree-editor';
import { githubWorkflow } from './github';
import { gitlabPipeline } from './gitlab';
import { stepsFor, type Steps } from './steps';

export interface CiWorkflowOptions {
  ci?: 'github' | 'gitlab';
  shards?: number;
  agents?: boolean;
}

const HOSTS: Record<string, { file: string; formats: ReportFormat[]; build(steps: Steps): object }> = {
  github: { file: '.github/workflows/codedecay.yml', formats: ['sarif', 'lcov'], build: githubWorkflow },
  gitlab: { file: '.gitlab-ci.yml', formats: ['junit', 'gitlab', 'lcov'], build: gitlabPipeline },
};
const GITLAB_INCLUDE = '.gitlab/codedecay.yml';
const HEADER = '# Written by "nx g @codedecay/nx:ci-workflow". Edit it as you like.\n';

export function ciWorkflow(
  tree: Tree,
  { ci = 'github', shards = 1, agents = false }: CiWorkflowOptions,
): void {
  const host = HOSTS[ci];
  if (!host) throw new UsageError(`There is no workflow for "${ci}". Choose github or gitlab.`);
  if (agents && shards > 1)
    throw new UsageError('Choose --agents or --shards: each spreads the same checks over machines.');

  const [workspace, editor, nxJson] = [workspaceOf(tree), editorOf(tree), readNxJson(tree)];
  const plugin = nxJson?.plugins?.find(
    (entry) => typeof entry === 'object' && entry.plugin.startsWith('@codedecay/nx'),
  );
  const steps = stepsFor(workspace, {
    manager: packageManagerOf(workspace),
    nameOf: targetNamer(typeof plugin === 'object' ? (plugin.options as PluginOptions) : {}),
    branch: (nxJson?.defaultBase ?? 'main').replace(/^origin\//, ''),
    shards,
    agents,
  });
  const text = HEADER + stringify(host.build(steps), { lineWidth: 0, aliasDuplicateObjects: false });

  // A pipeline that the user has is theirs, so ours goes beside it, for them to include.
  const isTaken = ci === 'gitlab' && editor.read(host.file)?.startsWith(HEADER) === false;
  const file = isTaken ? GITLAB_INCLUDE : host.file;
  if ((editor.read(file) ?? text) !== text)
    throw new UsageError(
      `${file} exists and differs from what would be written. Delete it to have it written anew.`,
    );
  editor.write(file, text);
  if (isTaken) logger.info(`Add this to ${host.file}:\n\ninclude:\n  - local: ${GITLAB_INCLUDE}\n`);

  const { formats } = readConfigIn(editor).report;
  if (host.formats.some((format) => !formats.includes(format)))
    setInConfig(editor, ['report', 'formats'], unique([...formats, ...host.formats]));
}
