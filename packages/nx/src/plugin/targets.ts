import { posix } from 'node:path';
import { CONFIG_FILES, unique, WORKSPACE_PROJECT, type Check, type Project } from '@codedecay/core';
import { centralFiles, KEYS_FOLDER, PLAN_FILE, readsSharedFiles } from '@codedecay/pipeline';
import type { TargetConfiguration } from '@nx/devkit';
import { fromRoot, type CommonInputs } from './inputs';
import { isDistributed } from './nx-run';
import type { TargetNamer } from './options';

type Targets = Record<string, TargetConfiguration>;
type Dependency = NonNullable<TargetConfiguration['dependsOn']>[number];

export const EXECUTORS = {
  plan: '@codedecay/nx:plan',
  collect: '@codedecay/nx:collect',
  gate: '@codedecay/nx:gate',
  report: '@codedecay/nx:report',
  agent: '@codedecay/nx:agent',
};

export function isGate({ executor, options }: TargetConfiguration): boolean {
  return executor === EXECUTORS.gate || (executor === EXECUTORS.plan && options?.isGate === true);
}

const described = (description: string) => ({ metadata: { description } });

/**
 * A project's checks and its gate. `shared` are the workspace's checks that every gate needs.
 *
 * No target lists `externalDependencies`, so Nx hashes the whole lockfile: a test run also reads
 * transformers and presets that no list of ours could name.
 */
export function checkTargets(
  project: Project,
  checks: Check[],
  shared: Check[],
  nameOf: TargetNamer,
  inputs: CommonInputs,
): Targets {
  const plan = { projects: [WORKSPACE_PROJECT], target: nameOf('plan') };
  const needed = unique([...checks, ...shared]);
  const dependencyOn = (check: Check) =>
    check.project === project.name
      ? nameOf(check.kind)
      : { projects: [check.project], target: nameOf(check.kind) };
  // Nx 24 selects a task by its own inputs, whatever its dependencies read.
  const selectedBy = unique([
    ...inputs.ofProject(project),
    ...(checks.some(readsSharedFiles) ? inputs.sharedFiles() : []),
    ...checks.flatMap(({ inputs }) => inputs.filter((glob) => !glob.startsWith('!')).flatMap(fileInputs)),
    ...CONFIG_FILES.map(fromRoot),
  ]);

  return {
    ...Object.fromEntries(
      checks.map((check) => [nameOf(check.kind), collectTarget(project, check, plan, inputs)]),
    ),
    [nameOf('collect')]: {
      executor: 'nx:noop',
      cache: true,
      dependsOn: needed.filter(({ cache }) => cache).map(dependencyOn),
      inputs: selectedBy,
      ...described('Runs the cacheable CodeDecay checks and judges nothing: the target for Nx Agents.'),
    },
    [nameOf('execute')]: {
      // Nx starts a process for each executor in turn. A gate that waits for nothing but the plan shares that one's.
      ...(project.name === WORKSPACE_PROJECT && needed.length === 0
        ? { executor: EXECUTORS.plan, options: { isGate: true } }
        : { executor: EXECUTORS.gate }),
      cache: false,
      dependsOn: [plan, ...needed.map(dependencyOn)],
      inputs: selectedBy,
      ...described("Runs the project's CodeDecay checks, and says which changed lines the tests prove."),
    },
  };
}

export function workspaceTargets(nameOf: TargetNamer): Targets {
  return {
    [nameOf('plan')]: {
      executor: EXECUTORS.plan,
      cache: isDistributed(),
      inputs: isDistributed()
        ? [
            fromRoot('**/*'),
            { env: 'NX_BASE' },
            { runtime: 'git rev-parse HEAD $NX_BASE' },
            { runtime: 'node --version' },
          ]
        : [],
      outputs: [KEYS_FOLDER, PLAN_FILE].map(fromRoot),
      ...described("Locks the checkout, reads the diff and writes each check's cache key."),
    },
    [nameOf('report')]: {
      executor: EXECUTORS.report,
      cache: false,
      ...described("Writes the last run's report again, or merges shards into one."),
    },
    [nameOf('agent')]: {
      executor: EXECUTORS.agent,
      cache: false,
      ...described("Hands the last run's findings to the configured agent."),
    },
  };
}

/** A check's prerequisites as Nx writes them. For a workspace check, a target means that of every project. */
export function prerequisitesOf({ project, dependsOn }: Check): Dependency[] {
  return dependsOn.map((entry) => {
    const [, projects, target] = /^((?:tag:[^:]+)|(?:[^:]*\*[^:]*)):(.+)$/.exec(entry) ?? [];
    if (projects && target) return { projects: [projects], target };
    return project === WORKSPACE_PROJECT && !entry.includes(':')
      ? { projects: ['*'], target: entry.replace(/^\^/, '') }
      : entry;
  });
}

function collectTarget(
  project: Project,
  check: Check,
  plan: Dependency,
  inputs: CommonInputs,
): TargetConfiguration {
  const { keyFile, evidenceFolder } = centralFiles(check);
  // The key holds a check's own settings. The config file itself would rerun everything for a threshold.
  const withoutConfig =
    project.root === '.'
      ? CONFIG_FILES.map(
          (file) => `!{${project.name === WORKSPACE_PROJECT ? 'workspace' : 'project'}Root}/${file}`,
        )
      : [];
  return {
    executor: EXECUTORS.collect,
    options: { check: check.kind },
    cache: check.cache,
    dependsOn: [plan, ...prerequisitesOf(check)],
    inputs: [
      ...inputs.ofProject(project),
      ...check.inputs.flatMap(fileInputs),
      ...withoutConfig,
      ...check.runtimeInputs.map((command) => ({ runtime: command })),
      // As a plain input, a git-ignored file would be hashed before the plan task writes it, or not at all.
      { dependentTasksOutputFiles: `**/${posix.basename(keyFile)}` },
    ],
    outputs: [evidenceFolder, ...check.outputs].map(fromRoot),
    ...described(`Collects ${check.name} evidence for CodeDecay.`),
  };
}

/** A path without an extension or a wildcard may be a folder. */
function fileInputs(glob: string): string[] {
  return (/[*{]|[^/.]\.\w+$/.test(glob) ? [glob] : [glob, `${glob}/**/*`]).map(fromRoot);
}
