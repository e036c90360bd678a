import { agentProcess, type Adapter } from '@codedecay/adapters';
import {
  unique,
  WORKSPACE_PROJECT,
  type Check,
  type Project,
  type Suite,
  type Thresholds,
} from '@codedecay/core';
import type { Workspace } from '../workspace/workspace';
import type { Entry } from './entries';

export interface Place {
  project: Project;
  nestedRoots: string[];
  suites: Suite[];
  borrowsSuites?: boolean;
  /** The other projects whose files are in the keys of its checks. */
  reads(): string[];
}

/** Nx finds imports, and so a project's dependents, only after its plugins have made their targets. We then run the check. */
export function mayLackTask({
  borrowsSuites,
  dependsOn,
}: Pick<Check, 'borrowsSuites' | 'dependsOn'>): boolean {
  return Boolean(borrowsSuites) && dependsOn.length === 0;
}

export function createCheck(
  workspace: Workspace,
  { project, nestedRoots, suites, borrowsSuites, reads }: Place,
  adapter: Adapter,
  entry: Entry,
  kind = adapter.kind,
): Check {
  const { safety, gate } = workspace.config;
  const { allowCommands, commandTimeoutMs } = safety;
  const folder = workspace.folder.at(project.root);
  const tool = adapter.plan({
    folder,
    settings: entry,
    allowCommands,
    targets: project.targets,
    suites,
    borrowsSuites,
  });
  const driven = tool.suites ?? [];
  const test = tool.runsTests && allowCommands && driven.length === 0 ? project.targets['test'] : undefined;
  const inherited = (key: 'dependsOn' | 'inputs' | 'envInputs' | 'runtimeInputs') =>
    [test ?? {}, ...driven].flatMap((source) => source[key] ?? []);
  const { advisory, failOn, branches, minPercent, minScore, slack, failOnSeverity } = entry as Thresholds;
  const join = (...lists: (string[] | undefined)[]) => unique(lists.flatMap((list) => list ?? []));

  // What is left of a root config, once the projects have their cuts, tests any of them.
  const isRest = project.name === WORKSPACE_PROJECT && driven.length > 0 && driven.every(({ cut }) => cut);
  const others = isRest ? (driven[0]?.cut?.except ?? []) : nestedRoots;
  const getsCredit = isRest || (gate.credit === 'any' && (project.root !== '.' || others.length > 0));

  return {
    id: `${project.name}:${kind}`,
    kind,
    adapter: adapter.kind,
    name: kind === adapter.kind ? adapter.name : kind,
    evidenceKind: adapter.evidenceKind,
    project: project.name,
    root: project.root,
    nestedRoots: others,
    command: tool.command,
    onlyReads: tool.onlyReads,
    args: entry.args ?? [],
    commands: tool.commands,
    handed: tool.handed,
    plan: tool.plan,
    suites: driven,
    borrowsSuites,
    retries: tool.retries,
    credits: getsCredit && adapter.evidenceKind === 'coverage' ? reads() : undefined,
    timeoutMs: entry.timeoutMs ?? commandTimeoutMs ?? adapter.timeoutMs,
    ownTimeout: entry.timeoutMs !== undefined,
    // A prerequisite is a command too.
    dependsOn: allowCommands ? join(entry.dependsOn, tool.dependsOn, inherited('dependsOn')) : [],
    inputs: join(entry.inputs, tool.inputs, inherited('inputs')),
    outputs: entry.outputs ?? [],
    env: join(entry.env, inherited('envInputs')),
    runtimeInputs: join(inherited('runtimeInputs')),
    testEnv: test?.env ?? {},
    versions: tool.versions ?? {},
    versionCommand: tool.versionCommand,
    cache: entry.cache ?? tool.cache,
    runsTests: tool.runsTests ?? false,
    usesPort: tool.usesPort ?? false,
    takesTargets: tool.focused && adapter.faultsIn !== undefined,
    focused: tool.focused ?? false,
    undoes: tool.undoes,
    thresholds: { advisory, failOn, branches, minPercent, minScore, slack, failOnSeverity },
  };
}

/** The agent reads the other checks' verdicts, so it runs after the gate and is never part of one. */
export function isAgent({ adapter }: Pick<Check, 'adapter'>): boolean {
  return adapter === agentProcess.kind;
}

/** Checks that say whether lines are proven. A workspace's own count for every project. */
export function measuresLines({ evidenceKind }: Check): boolean {
  return evidenceKind === 'coverage' || evidenceKind === 'mutation';
}
