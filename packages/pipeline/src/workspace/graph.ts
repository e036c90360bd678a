import { ancestorsOf, groupBy, type Project } from '@codedecay/core';

/** The named projects and all that depend on them, however indirectly. */
export function withDependents(projects: Project[], names: Iterable<string>): Set<string> {
  const edges = projects.flatMap(({ name, dependencies }) =>
    dependencies.map((dependency) => ({ name, dependency })),
  );
  const dependents = groupBy(edges, ({ dependency }) => dependency);
  const reached = new Set(names);
  for (const name of reached) for (const edge of dependents.get(name) ?? []) reached.add(edge.name);
  return reached;
}

/** Finds all that a project depends on, however indirectly. */
export function dependencyFinder(
  projects: Pick<Project, 'name' | 'dependencies'>[],
): (name: string) => Set<string> {
  const direct = new Map(projects.map(({ name, dependencies }) => [name, dependencies]));
  return (name) => {
    const reached = new Set(direct.get(name));
    for (const next of reached) direct.get(next)?.forEach((dependency) => reached.add(dependency));
    return reached;
  };
}

/** The projects as their task runner knows them. Its tasks follow from these, and so not from an import. */
export function asInGraph(projects: Project[]): Project[] {
  return projects.map((project) => ({ ...project, dependencies: project.inGraph ?? project.dependencies }));
}

/** Finds the roots of the projects that lie inside a folder. */
export function nestedRootFinder(projects: Project[]): (root: string) => string[] {
  const pairs = projects.flatMap(({ root }) => ancestorsOf(root).map((parent) => ({ parent, root })));
  const byParent = groupBy(pairs, ({ parent }) => parent);
  return (parent) => byParent.get(parent)?.map(({ root }) => root) ?? [];
}
