import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { defaultBranchOf, listFiles, tryGit, unique, UsageError } from '@codedecay/core';
import type { Folder, ReportFormat } from '@codedecay/core';
import { parseDocument, stringify } from 'yaml';
import { gitlabAudit, gitlabJobs } from './gitlab';
import { readConfigIn, setInConfig, type Editor } from '../edit';
import { githubWorkflow } from './github';
import { GITLAB_FILE, GITLAB_INCLUDE, placeIn, type Placement, type Repository } from './gitlab-pipeline';
import { stepsFor, type Choices, type Steps } from './steps';

export interface WorkflowOptions extends Partial<Omit<Choices, 'prefix'> & Placement> {
  ci?: string;
  /** A weekly audit, instead of the gate. */
  audit?: boolean;
}

interface Workflow {
  /** From the repository's top. */
  file: string;
  content: object;
  formats: ReportFormat[];
  notes: string[];
}

const HEADER = '# Written by CodeDecay\'s "ci-workflow". Edit it as you like.\n';
const OURS = /^# Written by .*ci-workflow"/;

/** Writes a host's workflow, and turns on the formats that it reads. It returns what is left to the user. */
export function writeWorkflow(
  workspace: Folder,
  editor: Editor,
  { ci = 'github', shards = 1, nx, branch, pipeline, stage, audit }: WorkflowOptions,
): string[] {
  if (ci !== 'github' && ci !== 'gitlab')
    throw new UsageError(`There is no workflow for "${ci}". Choose github or gitlab.`);
  if (nx?.agents && shards > 1)
    throw new UsageError('Choose --agents or --shards: each spreads the same checks over machines.');
  if (ci === 'github' && (pipeline || stage))
    throw new UsageError('--pipeline and --stage are for GitLab. Add --ci gitlab, or leave them out.');

  // A host looks for its workflows only at the repository's top.
  const prefix = tryGit(workspace.workspaceRoot, ['rev-parse', '--show-prefix']) ?? '';
  const top = prefix.replace(/[^/]+/g, '..');
  const repository: Repository = {
    read: (file) => editor.read(posix.join(top, file)),
    list: () => listFiles(workspace.path(top)),
  };
  const steps = stepsFor(workspace, {
    shards,
    nx,
    prefix,
    branch: (branch ?? defaultBranchOf(workspace.workspaceRoot)).replace(/^origin\//, ''),
  });
  const workflow =
    ci === 'github' ? onGithub(steps, audit) : onGitlab(steps, repository, { pipeline, stage }, audit);

  const file = posix.join(top, workflow.file);
  const text = HEADER + stringify(workflow.content, { lineWidth: 0, aliasDuplicateObjects: false });
  const existing = editor.read(file);
  if (existing === undefined) editor.write(file, text);
  else if (!isDeepStrictEqual(parseDocument(existing).toJS(), parseDocument(text).toJS()))
    throw new UsageError(
      `${file} exists and differs from what would be written. Delete it to have it written anew.`,
    );

  const { formats } = readConfigIn(editor).report;
  if (workflow.formats.some((format) => !formats.includes(format)))
    setInConfig(editor, ['report', 'formats'], unique([...formats, ...workflow.formats]));
  return [
    ...workflow.notes,
    !steps.isInstalled &&
      'CodeDecay is no dependency of this repository. Set CODEDECAY_PACKAGE in the workflow to the tarball or package that it is to install.',
    !workspace.has('package.json') && 'Add the steps that install your language and its dependencies.',
  ].filter((note) => note !== false);
}

function onGithub(steps: Steps, isAudit = false): Workflow {
  return {
    file: `.github/workflows/codedecay${isAudit ? '-audit' : ''}.yml`,
    content: githubWorkflow(steps, isAudit),
    formats: isAudit ? ['html'] : ['markdown', 'sarif', 'lcov'],
    notes: [],
  };
}

function onGitlab(
  steps: Steps,
  repository: Repository,
  given: Partial<Placement>,
  isAudit = false,
): Workflow {
  // A pipeline that the user has is theirs, so ours goes beside it, for them to include.
  const existing = repository.read(GITLAB_FILE);
  const isTheirs = existing !== undefined && !OURS.test(existing);
  const placement = placeIn(isTheirs ? repository : undefined, given);
  if (isAudit) {
    const file = '.gitlab/codedecay-audit.yml';
    const notes = [
      `Add this to ${GITLAB_FILE}: include: [{ local: ${file} }]`,
      'Create a weekly pipeline schedule, which GitLab keeps outside the repository.',
    ];
    return { file, content: gitlabAudit(steps, placement), formats: ['html'], notes };
  }
  return {
    file: isTheirs ? GITLAB_INCLUDE : GITLAB_FILE,
    content: gitlabJobs(steps, placement),
    formats: ['markdown', 'junit', 'gitlab', 'lcov', 'cobertura'],
    notes: [
      ...(isTheirs ? [`Add this to ${GITLAB_FILE}: include: [{ local: ${GITLAB_INCLUDE} }]`] : []),
      `The jobs run in ${placement.pipeline.replace('-', ' ')} pipelines, in the stage "${placement.stage}". --pipeline and --stage choose otherwise.`,
      'For the comment in merge requests, set the CI variable GITLAB_TOKEN to a project token with the api scope.',
    ],
  };
}
