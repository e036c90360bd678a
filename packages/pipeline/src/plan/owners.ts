import { groupBy, unique, WORKSPACE_PROJECT } from '@codedecay/core';

/** Finds those among some checks that keep a project's files: its own, and the workspace's. */
export function keptBy<Item>(
  checks: Item[],
  projectOf: (check: Item) => string,
): (project: string) => Item[] {
  const byProject = groupBy(checks, projectOf);
  return (project) => unique([project, WORKSPACE_PROJECT]).flatMap((name) => byProject.get(name) ?? []);
}
