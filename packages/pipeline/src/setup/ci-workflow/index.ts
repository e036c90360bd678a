import { defaultBranchOf, unique, UsageError, type Folder, type ReportFormat } from '@codedecay/core';
import { stringify } from 'yaml';
import { readConfigIn, setInConfig, type Editor } from '../edit';
import { githubWorkflow } from './github';
import { gitlabPipeline } from './gitlab';
import { stepsFor, type Choices, type Steps } from './steps';

export interface WorkflowOptions extends Partial<Choices> {
  ci?: string;
}

const HOSTS: Record<
  string,
  { file: string; formats: ReportFormat[]; build(steps: Steps, theirs?: string): object }
> = {
  github: {
    file: '.github/workflows/codedecay.yml',
    formats: ['markdown', 'sarif', 'lcov'],
    build: githubWorkflow,
  },
  gitlab: {
    file: '.gitlab-ci.yml',
    formats: ['markdown', 'junit', 'gitlab', 'lcov', 'cobertura'],
    build: gitlabPipeline,
  },
};
const GITLAB_INCLUDE = '.gitlab/codedecay.yml';
const HEADER = '# Written by CodeDecay\'s "ci-workflow". Edit it as you like.\n';
const OURS = /^# Written by .*ci-workflow"/;

/** Writes a host's workflow, and turns on the formats that it reads. It returns what is left to the user. */
export function writeWorkflow(
  workspace: Folder,
  editor: Editor,
  { ci = 'github', shards = 1, nx, branch }: WorkflowOptions,
): string[] {
  const host = HOSTS[ci];
  if (!host) throw new UsageError(`There is no workflow for "${ci}". Choose github or gitlab.`);
  if (nx?.agents && shards > 1)
    throw new UsageError('Choose --agents or --shards: each spreads the same checks over machines.');

  // A pipeline that the user has is theirs, so ours goes beside it, for them to include.
  const existing = editor.read(host.file);
  const theirs = ci === 'gitlab' && !OURS.test(existing ?? '') ? existing : undefined;
  const file = theirs === undefined ? host.file : GITLAB_INCLUDE;
  const steps = stepsFor(workspace, {
    shards,
    nx,
    branch: (branch ?? defaultBranchOf(workspace.workspaceRoot)).replace(/^origin\//, ''),
  });
  const text = HEADER + stringify(host.build(steps, theirs), { lineWidth: 0, aliasDuplicateObjects: false });
  if ((editor.read(file) ?? text) !== text)
    throw new UsageError(
      `${file} exists and differs from what would be written. Delete it to have it written anew.`,
    );
  editor.write(file, text);

  const { formats } = readConfigIn(editor).report;
  if (host.formats.some((format) => !formats.includes(format)))
    setInConfig(editor, ['report', 'formats'], unique([...formats, ...host.formats]));
  return [
    theirs !== undefined && `Add this to ${host.file}: include: [{ local: ${GITLAB_INCLUDE} }]`,
    ci === 'gitlab' &&
      'For the comment in merge requests, set the CI variable GITLAB_TOKEN to a project token with the api scope.',
    !steps.isInstalled &&
      'CodeDecay is no dependency of this repository. Set CODEDECAY_PACKAGE in the workflow to the tarball or package that it is to install.',
    !workspace.has('package.json') && 'Add the steps that install your language and its dependencies.',
  ].filter((note) => note !== false);
}
