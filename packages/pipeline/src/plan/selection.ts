import {
  compareText,
  listSome,
  owns,
  unique,
  UsageError,
  WORKSPACE_PROJECT,
  type Check,
  type Project,
  type Shard,
} from '@codedecay/core';
import { touchedPaths, type Scope } from '../change/scope';
import { isAgent, measuresLines } from './create-check';
import { affectedProjects, dueChecks } from './due';
import { creditorFinder } from './owners';
import type { Selection } from './run-plan';

export interface Narrowing {
  /** Only these projects, whether or not the change affects them. */
  projects?: string[];
  /** Only checks of these kinds. */
  checks?: string[];
  /** Every project, whether or not the change affects it. The change is still what is judged. */
  all?: boolean;
  shard?: Shard;
  /** Only coverage and mutation. */
  audit?: unknown;
}

/** The projects that have a due check, less what the user narrowed away, with all of their checks. */
export function select(all: Check[], projects: Project[], scope: Scope, narrowing: Narrowing): Selection {
  const checks = all.filter((check) => !isAgent(check));
  const names = [...projects.map(({ name }) => name), WORKSPACE_PROJECT];
  assertKnown('project', narrowing.projects, names);
  assertKnown('check', narrowing.checks, unique(checks.map(({ kind }) => kind)));

  const changed = touchedPaths(scope.files);
  const due = new Set([
    ...affectedProjects(projects, changed),
    ...dueChecks(checks, projects, changed).map(({ project }) => project),
  ]);
  const wanted =
    narrowing.projects ?? names.filter((name) => narrowing.all || scope.kind === 'all' || due.has(name));
  const chosen = new Set(narrowing.shard ? shareOf(wanted, narrowing.shard) : wanted);

  // A project's gate needs the workspace's coverage and mutation. Among shards, the first has them all.
  const needsWorkspace = chosen.size > 0 && !narrowing.shard;
  // A replay is judged against today's coverage.
  const asked = narrowing.audit
    ? unique(checks.filter(measuresLines).map(({ kind }) => kind))
    : narrowing.checks;
  if (asked?.length === 0)
    throw new UsageError('An audit needs coverage or mutation. Run "codedecay init" to turn them on.');
  const kinds = asked?.includes('replay') ? [...asked, 'coverage'] : asked;
  // Faults in the files that no project owns would be tried on every suite, and say nothing of these projects.
  const saysNothing = (check: Check) =>
    narrowing.projects &&
    check.focused &&
    !projects.some(({ name, root }) => chosen.has(name) && owns(check, root));
  const isNeeded = (check: Check) =>
    needsWorkspace && check.project === WORKSPACE_PROJECT && measuresLines(check) && !saysNothing(check);
  const selected = checks
    .filter((check) => chosen.has(check.project) || isNeeded(check))
    .filter(({ kind }) => kinds?.includes(kind) ?? true);

  // Shards leave credit to their merge. Any other narrowed run runs the crediting tests itself.
  const measures =
    !narrowing.shard &&
    (!kinds || checks.some((check) => measuresLines(check) && kinds.includes(check.kind)));
  const hasLines = (name: string) =>
    scope.kind === 'all' || scope.files.some(({ project, kind }) => project === name && kind !== 'other');
  const creditorsOf = creditorFinder(checks);
  const creditors = measures ? [...chosen].filter(hasLines).flatMap((name) => creditorsOf(name)) : [];
  const crediting = unique(creditors.filter((check) => !selected.includes(check)).map(({ id }) => id));
  return {
    projects: [...chosen],
    checks: [...selected.map(({ id }) => id), ...crediting],
    narrowed: Boolean(narrowing.projects ?? asked ?? narrowing.shard),
    kinds,
    crediting,
    isJudgedWhole: true,
  };
}

function shareOf(names: string[], { index, count }: Shard): string[] {
  const own = names.filter((name) => name !== WORKSPACE_PROJECT).sort(compareText);
  return [
    ...own.filter((_, at) => at % count === index - 1),
    ...(index === 1 ? names.filter((name) => name === WORKSPACE_PROJECT) : []),
  ];
}

function assertKnown(noun: string, given: string[] = [], known: string[]): void {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new UsageError(`There is no ${noun} "${unknown}". Choose from: ${listSome(known, 20) || 'none'}.`);
}
