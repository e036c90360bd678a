import { posix } from 'node:path';
import { CONFIG_FILES, groupBy, LOCAL_FOLDER, unique, WORKSPACE_PROJECT, type Check } from '@codedecay/core';
import { isAgent, measuresLines, tasksOf, type CheckFiles, type Workspace } from '@codedecay/pipeline';
import { findTurboFile, packageNameOf } from './config';

export const TASK_PREFIX = 'codedecay-';
const [PLAN, GATE, TRANSIT] = ['//#codedecay-plan', 'codedecay-execute', 'codedecay-transit'];
/** Checks see the whole environment, as they do in every other host. Only `env` enters the cache key. */
const WHOLE_ENVIRONMENT = { passThroughEnv: ['*'] };

/** The tasks and scripts that Turborepo needs for the workspace's checks. */
export interface TurboSetup {
  tasks: Record<string, object>;
  /** By the package's root. */
  scripts: Record<string, Record<string, string>>;
}

/** Each package keeps its own files: Turborepo would store a shared folder whole, others' evidence included. */
export function turboFiles(check: Pick<Check, 'root' | 'kind' | 'project'>): CheckFiles {
  const [local, name] = [posix.join(check.root, LOCAL_FOLDER), scriptKind(check)];
  return { keyFile: `${local}/${name}.key`, evidenceFolder: `${local}/checks/${name}` };
}

export function taskIdOf(workspace: Pick<Workspace, 'folder'>, check: Check): string {
  const name = packageNameOf(workspace.folder, { root: check.root, name: check.project });
  return `${name}#${TASK_PREFIX}${scriptKind(check)}`;
}

/** The root package may be a project itself, beside the workspace's own checks. */
function scriptKind({ root, kind, project }: Pick<Check, 'root' | 'kind' | 'project'>): string {
  return root === '.' && project !== WORKSPACE_PROJECT ? `root-${kind}` : kind;
}

export function turboSetup(workspace: Workspace, planned: Check[]): TurboSetup {
  const checks = planned.filter((check) => !isAgent(check));
  const [atRoot, inPackages] = [
    checks.filter(({ root }) => root === '.'),
    checks.filter(({ root }) => root !== '.'),
  ];
  const tasks: TurboSetup['tasks'] = {
    // Its hash enters every check's, so the config must not be among its inputs.
    [PLAN]: { cache: false, inputs: [findTurboFile(workspace.folder)], ...WHOLE_ENVIRONMENT },
    // It has no script, and brings the files of a package's dependencies into the hash.
    [TRANSIT]: { dependsOn: [`^${TRANSIT}`] },
  };

  for (const [kind, same] of groupBy(inPackages, (check) => check.kind)) {
    // The most common definition is the task's own; only the packages that differ get an entry.
    const [common = [], ...others] = [
      ...groupBy(same, (check) => JSON.stringify(checkTask(workspace, check))).values(),
    ].sort((a, b) => b.length - a.length);
    for (const check of common.slice(0, 1)) tasks[`${TASK_PREFIX}${kind}`] = checkTask(workspace, check);
    for (const check of others.flat()) tasks[taskIdOf(workspace, check)] = checkTask(workspace, check);
  }
  for (const check of atRoot) tasks[taskIdOf(workspace, check)] = checkTask(workspace, check);

  const gate = (dependsOn: string[]) => ({
    cache: false,
    dependsOn: [PLAN, ...unique(dependsOn)],
    ...WHOLE_ENVIRONMENT,
  });
  const shared = atRoot.filter((check) => check.project === WORKSPACE_PROJECT && measuresLines(check));
  tasks[GATE] = gate([
    ...inPackages.map(({ kind }) => `${TASK_PREFIX}${kind}`),
    ...shared.map((check) => taskIdOf(workspace, check)),
  ]);
  tasks[`//#${GATE}`] = gate(atRoot.map((check) => taskIdOf(workspace, check)));

  const byRoot = groupBy(checks, ({ root }) => root);
  const scripts = unique(['.', ...workspace.projects.map(({ root }) => root)]).map((root) => {
    const collects = (byRoot.get(root) ?? []).map((check) => [
      `${TASK_PREFIX}${scriptKind(check)}`,
      `codedecay task collect ${scriptKind(check)}`,
    ]);
    return [
      root,
      {
        ...(root === '.' && { 'codedecay-plan': 'codedecay task plan' }),
        ...Object.fromEntries(collects),
        [GATE]: 'codedecay task gate',
      },
    ];
  });
  return { tasks, scripts: Object.fromEntries(scripts) };
}

function checkTask(workspace: Workspace, check: Check): object {
  const { keyFile, evidenceFolder } = turboFiles(check);
  const fromPackage = (path: string) => posix.relative(check.root, path);
  const isRoot = check.root === '.';
  return {
    cache: check.cache,
    dependsOn: unique([
      PLAN,
      ...(isRoot ? [] : [TRANSIT]),
      ...prerequisitesOf(workspace, check.dependsOn, check.project),
    ]),
    // The key holds the digest of the root files that the check reads. `jit` hashes it after the plan has written it.
    inputs: [
      '$TURBO_DEFAULT$',
      ...(isRoot ? CONFIG_FILES.map((file) => `!${file}`) : []),
      { mode: 'jit', globs: [fromPackage(keyFile)] },
    ],
    outputs: [`${evidenceFolder}/**`, ...check.outputs].map(fromPackage),
    ...(check.env.length > 0 && { env: check.env }),
    ...WHOLE_ENVIRONMENT,
  };
}

function prerequisitesOf(workspace: Workspace, dependsOn: string[], owner: string): string[] {
  const byName = new Map(workspace.projects.map((project) => [project.name, project]));
  return dependsOn.flatMap((dependency) => {
    if (dependency.includes('#') || (dependency.startsWith('^') && owner !== WORKSPACE_PROJECT))
      return [dependency];
    const tasks = tasksOf(dependency, owner, workspace.projects);
    // A task without a script, such as a transit task of the user's own.
    if (tasks.length === 0) return owner === WORKSPACE_PROJECT ? [] : [dependency];
    return tasks.flatMap(({ project: name, target }) => {
      const project = byName.get(name);
      // Nothing may depend on a persistent task, so the check keeps the server up, and needs what it needs.
      if (project?.targets[target]?.continuous)
        return prerequisitesOf(workspace, project.targets[target].dependsOn ?? [], name);
      return name === owner || !project
        ? [target]
        : [`${packageNameOf(workspace.folder, project)}#${target}`];
    });
  });
}
