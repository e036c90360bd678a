import { groupBy, memoize, unique, WORKSPACE_PROJECT, type Check } from '@codedecay/core';

/** Finds those among some checks that keep a project's files: its own, and the workspace's. */
export function keptBy<Item>(
  checks: Item[],
  projectOf: (check: Item) => string,
): (project: string) => Item[] {
  const byProject = groupBy(checks, projectOf);
  return (project) => unique([project, WORKSPACE_PROJECT]).flatMap((name) => byProject.get(name) ?? []);
}

/** Finds the checks of other projects whose tests get credit for a project's lines. */
export function creditorFinder<Planned extends Check>(checks: Planned[]): (project: string) => Planned[] {
  const crediting = checks.filter(({ credits }) => credits);
  const credits = groupBy(
    crediting.flatMap((check) =>
      unique([...(check.credits ?? []), WORKSPACE_PROJECT]).map((project) => ({ project, check })),
    ),
    ({ project }) => project,
  );
  return memoize((project) =>
    (credits.get(project) ?? []).map(({ check }) => check).filter((check) => check.project !== project),
  );
}
