import { UsageError, WORKSPACE_PROJECT, type Check, type Project } from '@codedecay/core';
import { ROOT_TASK } from '../workspace/builds';
import { asInGraph, dependencyFinder } from '../workspace/graph';
import type { Workspace } from '../workspace/workspace';

export interface Task {
  project: string;
  target: string;
}

/** The tasks that one entry of `dependsOn` stands for, on one check. */
export function tasksOf(dependency: string, owner: string, projects: Project[]): Task[] {
  const having = (target: string, candidates: Project[]) =>
    candidates.filter(({ targets }) => target in targets).map(({ name }) => ({ project: name, target }));
  const own = projects.filter(({ name }) => owner === WORKSPACE_PROJECT || name === owner);

  if (dependency.startsWith(ROOT_TASK))
    return [{ project: WORKSPACE_PROJECT, target: dependency.slice(ROOT_TASK.length) }];
  if (dependency.startsWith('^')) {
    const dependenciesOf = dependencyFinder(asInGraph(projects));
    const names = new Set(own.flatMap(({ name }) => [...dependenciesOf(name)]));
    return having(
      dependency.slice(1),
      projects.filter(({ name }) => names.has(name)),
    );
  }
  const other = projects.find(
    ({ name }) => dependency.startsWith(`${name}:`) || dependency.startsWith(`${name}#`),
  );
  const direct = having(dependency, own);
  return direct.length > 0 || !other ? direct : having(dependency.slice(other.name.length + 1), [other]);
}

/** Task runners drop a prerequisite that names no target, and the check would then run on stale files. */
export function assertPrerequisitesExist({ projects, file }: Workspace, checks: Check[]): void {
  const byName = new Map(projects.map((project) => [project.name, project]));
  for (const check of checks) {
    const inherited = [byName.get(check.project)?.targets['test'] ?? {}, ...check.suites].flatMap(
      ({ dependsOn = [] }) => dependsOn,
    );
    const exists = (dependency: string) =>
      dependency.startsWith('^')
        ? projects.some(({ targets }) => dependency.slice(1) in targets)
        : tasksOf(dependency, check.project, projects).length > 0;
    const unknown = check.dependsOn.find(
      (dependency) => !inherited.includes(dependency) && !exists(dependency),
    );
    if (unknown) {
      throw new UsageError(
        `${file}: the ${check.kind} check of ${check.project} needs the target "${unknown}", which does not exist there. Add that target, or mend dependsOn or fromTarget.`,
      );
    }
  }
}
