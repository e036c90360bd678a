import { posix } from 'node:path';
import { CONFIG_FILES, groupBy, unique, WORKSPACE_PROJECT, type Check } from '@codedecay/core';
import { isAgent, measuresLines, tasksOf, type Workspace } from '@codedecay/pipeline';
import { findTurboFile, packageNameOf } from './config';
import { scriptOf, sharedScriptsOf, TASK_PREFIX, taskIdOf, turboFiles } from './scripts';

const [PLAN, GATE, TRANSIT] = ['//#codedecay-plan', 'codedecay-execute', 'codedecay-transit'];
/** Checks see the whole environment, as they do in every other host. Only `env` enters the cache key. */
const WHOLE_ENVIRONMENT = { passThroughEnv: ['*'] };

/** The tasks that Turborepo needs for the workspace's checks. */
export function turboTasks(workspace: Workspace, planned: Check[]): Record<string, object> {
  const { folder } = workspace;
  const checks = planned.filter((check) => !isAgent(check));
  const groups = [...groupBy(checks, (check) => taskIdOf(folder, check))].map(([id, same]) => ({
    id,
    name: id.slice(id.indexOf('#') + 1),
    checks: same,
    task: collectTask(workspace, same),
  }));
  const isAtRoot = ({ id }: { id: string }) => id.startsWith('//#');
  const [atRoot, inPackages] = [groups.filter(isAtRoot), groups.filter((group) => !isAtRoot(group))];
  const tasks: Record<string, object> = {
    // Its hash enters every check's, so the config must not be among its inputs.
    [PLAN]: { cache: false, inputs: [findTurboFile(folder)], ...WHOLE_ENVIRONMENT },
    // It has no script, and brings the files of a package's dependencies into the hash.
    [TRANSIT]: { dependsOn: [`^${TRANSIT}`] },
  };

  for (const [name, same] of groupBy(inPackages, (group) => group.name)) {
    // The most common definition is the task's own; only the packages that differ get an entry.
    const [common = [], ...others] = [...groupBy(same, ({ task }) => JSON.stringify(task)).values()].sort(
      (a, b) => b.length - a.length,
    );
    for (const { task } of common.slice(0, 1)) tasks[name] = task;
    for (const { id, task } of others.flat()) tasks[id] = task;
  }
  for (const { id, task } of atRoot) tasks[id] = task;
  // A check that shares a script can still be asked for by its own name.
  for (const { name, checks: sharing } of inPackages) {
    for (const { kind } of sharing) tasks[`${TASK_PREFIX}${kind}`] ??= { dependsOn: [name] };
  }

  const gate = (dependsOn: string[]) => ({
    cache: false,
    dependsOn: [PLAN, ...unique(dependsOn)],
    ...WHOLE_ENVIRONMENT,
  });
  const shared = atRoot.filter((group) =>
    group.checks.some((check) => check.project === WORKSPACE_PROJECT && measuresLines(check)),
  );
  tasks[GATE] = gate([...inPackages.map(({ name }) => name), ...shared.map(({ id }) => id)]);
  tasks[`//#${GATE}`] = gate(atRoot.map(({ id }) => id));
  return tasks;
}

/** The scripts that those tasks need, by the package's root. Spares are those that no check uses yet. */
export function turboScripts(
  { folder, projects }: Workspace,
  planned: Check[],
  { withSpares }: { withSpares: boolean },
): Record<string, Record<string, string>> {
  const checks = groupBy(
    planned.filter((check) => !isAgent(check)),
    ({ root }) => root,
  );
  const places = groupBy([{ name: WORKSPACE_PROJECT, root: '.' }, ...projects], ({ root }) => root);
  return Object.fromEntries(
    [...places].map(([root, owners]) => {
      const spares = withSpares ? owners.flatMap(({ name }) => sharedScriptsOf({ root, project: name })) : [];
      const names = [...spares, ...(checks.get(root) ?? []).map((check) => scriptOf(folder, check))];
      const scripts = {
        ...(root === '.' && { 'codedecay-plan': 'codedecay task plan' }),
        ...Object.fromEntries(
          names.map((name) => [`${TASK_PREFIX}${name}`, `codedecay task collect ${name}`]),
        ),
        [GATE]: 'codedecay task gate',
      };
      return [root, scripts];
    }),
  );
}

/** The task of the checks that share one script of one package. */
function collectTask(workspace: Workspace, checks: Check[]): object {
  const root = checks[0]?.root ?? '.';
  const fromPackage = (path: string) => posix.relative(root, path);
  const env = unique(checks.flatMap((check) => check.env));
  return {
    cache: checks.every(({ cache }) => cache),
    dependsOn: unique([
      PLAN,
      ...(root === '.' ? [] : [TRANSIT]),
      ...checks.flatMap(({ dependsOn, project }) => prerequisitesOf(workspace, dependsOn, project)),
    ]),
    // A key holds the digest of the root files that its check reads. `jit` hashes it after the plan has written it.
    inputs: [
      '$TURBO_DEFAULT$',
      ...(root === '.' ? CONFIG_FILES.map((file) => `!${file}`) : []),
      { mode: 'jit', globs: checks.map((check) => fromPackage(turboFiles(check).keyFile)) },
    ],
    outputs: checks
      .flatMap((check) => [`${turboFiles(check).evidenceFolder}/**`, ...check.outputs])
      .map(fromPackage),
    ...(env.length > 0 && { env }),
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
