import {
  adapters,
  commands,
  custom,
  nameCommands,
  nameProbes,
  probes,
  type Adapter,
} from '@codedecay/adapters';
import { compareText, memoize, unique } from '@codedecay/core';
import type { Check, CheckSections, CheckSettings, Project } from '@codedecay/core';
import type { SuiteChoice } from '@codedecay/suites';
import { configKeyOf } from '../workspace/config';
import { planReplays } from './replay';
import { asInGraph, dependencyFinder, nestedRootFinder } from '../workspace/graph';
import { assignSuites } from '../workspace/suites';
import { configError, workspaceProject, type Workspace } from '../workspace/workspace';
import { createCheck, type Place } from './create-check';
import { inheritable, isWorkspaceEntry, mergeEntries, rebase, selectorsOf, type Entry } from './entries';

/** A project with the parts of the config that select it, in the file's order. */
interface Selected extends Place {
  sections: CheckSections[];
}

/** Every check that the config gives the workspace. It reads files, and runs nothing. */
export function planChecks(workspace: Workspace): Check[] {
  const { config, projects } = workspace;
  const selectors = selectorsOf(workspace);
  const sectionsOf = memoize((project: Project) =>
    project === workspaceProject
      ? [config]
      : selectors.filter(({ matches }) => matches(project)).map(({ sections }) => sections),
  );
  const suites = assignSuites(workspace.folder, projects, (project) =>
    suiteChoiceIn([config, ...sectionsOf(project)]),
  );
  const [nestedIn, dependenciesOf] = [nestedRootFinder(projects), dependencyFinder(projects)];
  const placeOf = (project: Project): Selected => {
    const isTop = project === workspaceProject;
    return {
      project,
      nestedRoots: isTop ? [] : nestedIn(project.root),
      sections: sectionsOf(project),
      suites: suites.get(project.name) ?? [],
      reads: () =>
        (isTop ? projects.map(({ name }) => name) : [...dependenciesOf(project.name)]).sort(compareText),
    };
  };
  const [top, selected] = [placeOf(workspaceProject), projects.map(placeOf)];

  const planned = [
    ...[top, ...selected].flatMap((place) => listChecks(workspace, place)),
    ...[top, ...selected].flatMap((place) => customChecks(workspace, place)),
    ...adapters.flatMap((adapter) => adapterChecks(workspace, adapter, selected, top)),
  ];
  const checks = withSuiteArgs(planned);
  return [...checks, ...planReplays(checks, config.gate)];
}

/** A suite may need the `args` of its project's coverage to run at all, so its trials get them too. */
function withSuiteArgs(checks: Check[]): Check[] {
  const measuring = checks.filter(({ evidenceKind, args }) => evidenceKind === 'coverage' && args.length > 0);
  const argsOf = new Map(
    measuring.filter(({ suites }) => suites.length > 0).map((one) => [one.project, one.args]),
  );
  return checks.map((check) =>
    check.suites.length > 0 && argsOf.has(check.project)
      ? { ...check, suiteArgs: argsOf.get(check.project) }
      : check,
  );
}

/** The keys of `coverage` say which suites there are, for every check that runs them. */
function suiteChoiceIn(sections: CheckSections[]): SuiteChoice {
  return Object.assign({}, ...sections.map(({ toolAdapters }) => toolAdapters?.['coverage']));
}

function adapterChecks(workspace: Workspace, adapter: Adapter, projects: Selected[], top: Place): Check[] {
  const key = configKeyOf(adapter);
  const written = workspace.config.toolAdapters?.[key];
  const shared = written && rebase(written, adapter, '.', workspace.root);
  const isOn = shared !== undefined && shared.enabled !== false;
  const spreads = isOn && !adapter.workspaceOnly && !isWorkspaceEntry(shared);
  const fitting = new Set(spreads ? projects.filter((place) => fits(adapter, workspace, place, shared)) : []);
  if (adapter.plantsFaults) {
    // A project with no suite is mutated against the suites that get credit for it.
    const dependenciesOf = dependencyFinder(asInGraph(workspace.projects));
    const credited = new Set([...fitting].flatMap(({ project }) => [...dependenciesOf(project.name)]));
    for (const place of projects)
      if (place.suites.length === 0 && credited.has(place.project.name)) fitting.add(place);
  }

  const checks = projects.flatMap((place) => {
    const own = place.sections.flatMap(({ toolAdapters }) => toolAdapters?.[key] ?? []);
    if (own.length === 0 && !fitting.has(place)) return [];
    const entry = mergeEntries([
      inheritable(shared),
      ...own.map((one) => rebase(one, adapter, place.project.root, workspace.root)),
    ]);
    const borrowsSuites = adapter.plantsFaults && own.length === 0 && place.suites.length === 0;
    return entry.enabled ? [createCheck(workspace, { ...place, borrowsSuites }, adapter, entry)] : [];
  });
  // An entry that only sets thresholds for the projects that turn the tool on is no run from the root.
  const fitsNone = fitting.size === 0 && (!spreads || checks.length === 0);
  const followsSuites = adapter.evidenceKind === 'coverage' || adapter.plantsFaults;
  const hasSuitesOfItsOwn =
    spreads &&
    fitting.size > 0 &&
    followsSuites &&
    top.suites.length > 0 &&
    fits(adapter, workspace, top, shared);
  const runsAtRoot = isOn && (fitsNone || hasSuitesOfItsOwn);
  if (!runsAtRoot) return checks;
  return [createCheck(workspace, spreads ? top : asWhole(top, projects), adapter, shared), ...checks];
}

/** An entry that describes one run from the root means all the tests that start there. */
function asWhole(top: Place, projects: Place[]): Place {
  const { suites } = projects.find(({ project }) => project.root === '.') ?? top;
  return { ...top, suites: suites.map(({ cut, ...suite }) => suite) };
}

function fits(adapter: Adapter, { folder }: Workspace, { project, suites }: Place, entry: Entry): boolean {
  if (adapter.fits) return adapter.fits(folder.at(project.root), suites, entry);
  const state = adapter.detect?.(folder.at(project.root), suites)?.state;
  return state === 'ready' || state === 'needs-setup';
}

function customChecks(workspace: Workspace, place: Selected): Check[] {
  const kinds = unique(place.sections.flatMap(({ customAdapters = {} }) => Object.keys(customAdapters)));
  return kinds.flatMap((kind) => {
    const written = place.sections.flatMap(({ customAdapters }) => customAdapters?.[kind] ?? []);
    const entry = mergeEntries(written.map((one) => rebase(one, custom, place.project.root, workspace.root)));
    if (!entry.enabled) return [];
    if (!entry['reportPath']) {
      const selector = Object.entries(workspace.config.projects).find(
        ([, sections]) => place.sections.includes(sections) && sections.customAdapters?.[kind],
      );
      const path = [...(selector ? ['projects', selector[0]] : []), 'customAdapters', kind];
      throw configError(
        workspace,
        path,
        'expected a reportPath: the SARIF or JUnit XML file that the tool writes.',
      );
    }
    return [createCheck(workspace, place, custom, entry, kind)];
  });
}

function listChecks(workspace: Workspace, place: Selected): Check[] {
  const commandSettings: CheckSections['commands'] = Object.assign(
    {},
    ...place.sections.map((section) => section.commands),
  );
  const probeList = place.sections.findLast((section) => section.probes)?.probes ?? [];
  const lists = [
    { adapter: commands, list: nameCommands(commandSettings), settings: commandSettings },
    { adapter: probes, list: nameProbes(probeList), settings: sharedSettings(probeList) },
  ];
  return lists
    .filter(({ list }) => list.length > 0)
    .map(({ adapter, list, settings }) =>
      createCheck(
        workspace,
        place,
        adapter,
        rebase({ ...settings, list }, adapter, place.project.root, workspace.root),
      ),
    );
}

/** A project's probes are one check: it needs what any of them needs, and is cached only if all allow it. */
function sharedSettings(list: CheckSettings[]): CheckSettings {
  const all = (key: 'dependsOn' | 'inputs' | 'outputs' | 'env') => list.flatMap((probe) => probe[key] ?? []);
  return {
    dependsOn: all('dependsOn'),
    inputs: all('inputs'),
    outputs: all('outputs'),
    env: all('env'),
    cache: list.every(({ cache }) => cache),
  };
}
