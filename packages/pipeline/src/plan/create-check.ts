import { agentProcess, type Adapter } from '@codedecay/adapters';
import { unique, type Check, type Project, type Thresholds } from '@codedecay/core';
import type { Workspace } from '../workspace/workspace';
import type { Entry } from './entries';

export interface Place {
  project: Project;
  nestedRoots: string[];
}

export function createCheck(
  workspace: Workspace,
  { project, nestedRoots }: Place,
  adapter: Adapter,
  entry: Entry,
  kind = adapter.kind,
): Check {
  const { allowCommands, commandTimeoutMs } = workspace.config.safety;
  const tool = adapter.plan({
    folder: workspace.folder.at(project.root),
    settings: entry,
    allowCommands,
    targets: project.targets,
  });
  const test = tool.runsTests && allowCommands ? project.targets['test'] : undefined;
  const { advisory, failOn, minPercent, minScore, failOnSeverity } = entry as Thresholds;
  const join = (...lists: (string[] | undefined)[]) => unique(lists.flatMap((list) => list ?? []));

  return {
    id: `${project.name}:${kind}`,
    kind,
    adapter: adapter.kind,
    name: kind === adapter.kind ? adapter.name : kind,
    evidenceKind: adapter.evidenceKind,
    project: project.name,
    root: project.root,
    nestedRoots,
    command: tool.command,
    plan: tool.plan,
    timeoutMs: entry.timeoutMs ?? commandTimeoutMs ?? adapter.timeoutMs,
    ownTimeout: entry.timeoutMs !== undefined,
    // A prerequisite is a command too.
    dependsOn: allowCommands ? join(entry.dependsOn, tool.dependsOn, test?.dependsOn) : [],
    inputs: join(entry.inputs, tool.inputs, test?.inputs),
    outputs: entry.outputs ?? [],
    env: join(entry.env, test?.envInputs),
    testEnv: test?.env ?? {},
    versions: tool.versions ?? {},
    versionCommand: tool.versionCommand,
    cache: entry.cache ?? tool.cache,
    runsTests: tool.runsTests ?? false,
    usesPort: tool.usesPort ?? false,
    focused: tool.focused ?? false,
    thresholds: { advisory, failOn, minPercent, minScore, failOnSeverity },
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
