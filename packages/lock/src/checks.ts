import {
  COMMANDS_OFF,
  ownerFinder,
  unique,
  WORKSPACE_PROJECT,
  type Check,
  type Focus,
} from '@codedecay/core';
import {
  harnessOf,
  measuresLines,
  narrowCheck,
  planChecks,
  pinnedCommandsOf,
  testCommandsOf,
  type Pinned,
  type Workspace,
} from '@codedecay/pipeline';
import { type Digests } from './checkout';
import { Refusal } from './request';

/** Without `lock.minScore`, survivors are only advice. */
const UNASKED_MUTATION_MS = 30_000;

export interface Choice {
  /** The scope's files and the test files. */
  files: string[];
  testFiles: string[];
  command?: string;
  timeoutMs: number;
}

export function ownersOf({ projects }: Workspace, files: string[]): string[] {
  const ownerOf = ownerFinder(projects);
  return unique(files.map((file) => ownerOf(file)?.name ?? WORKSPACE_PROJECT));
}

/** The configured checks that run and measure the tests. Nothing that a client sends is ever run. */
export function chooseChecks(
  workspace: Workspace,
  { files, testFiles, command, timeoutMs }: Choice,
): Check[] {
  if (!workspace.config.safety.allowCommands) throw new Refusal(COMMANDS_OFF);
  const all = planChecks(workspace);
  const owners = ownersOf(workspace, files);
  const runsTests = (check: Check) => testCommandsOf(check).length > 0;
  const own = all.filter(({ project }) => owners.includes(project));
  const shared = all.filter(({ project }) => project === WORKSPACE_PROJECT);

  let testing = own.some(runsTests) ? own.filter(runsTests) : shared.filter(runsTests);
  if (command !== undefined) {
    const has = (check: Check) => testCommandsOf(check).includes(command);
    testing = [own, shared, all].map((checks) => checks.filter(has)).find(({ length }) => length > 0) ?? [];
    const allowed = unique(all.filter(({ suites }) => suites.length === 0).flatMap(testCommandsOf));
    if (testing.length === 0) {
      throw new Refusal(
        `test_command must equal a test command in the CodeDecay config. ${allowed.length > 0 ? `Allowed: ${allowed.map((one) => JSON.stringify(one)).join(', ')}.` : 'It has none, so leave test_command out.'}`,
      );
    }
  }
  if (testing.length === 0) {
    throw new Refusal(
      `No configured check runs the tests of ${owners.join(', ')}. Enable coverage or add commands.test in the CodeDecay config.`,
    );
  }
  const chosen = new Set([...testing, ...[...own, ...shared].filter(measuresLines)]);
  const budgetMs = workspace.config.lock.minScore === undefined ? UNASKED_MUTATION_MS : undefined;
  // Mutation comes last: it is the slowest, and pointless after a failing test.
  return all
    .filter((check) => chosen.has(check))
    .sort((a, b) => Number(a.evidenceKind === 'mutation') - Number(b.evidenceKind === 'mutation'))
    .map((check) => narrowCheck(check, { testFiles, command, timeoutMs, budgetMs }));
}

export function pinOf(check: Check): Pinned {
  const configFiles = check.suites.flatMap(({ configFile }) => configFile ?? []);
  return {
    root: check.root,
    commands: pinnedCommandsOf(check),
    configFiles: configFiles.filter((file) => !file.endsWith('package.json')),
  };
}

/** A config may name the scope's own files, in an alias say. Those are there to be edited. */
export function harnessDigests(
  workspace: Workspace,
  pins: Pinned[],
  ranges: Focus,
  testPaths: string[],
): Digests {
  const owners = ownersOf(workspace, [...Object.keys(ranges), ...testPaths]);
  const roots = workspace.projects.filter(({ name }) => owners.includes(name)).map(({ root }) => root);
  const entries = pins.flatMap((pin) => Object.entries(harnessOf(pin, workspace.folder, roots)));
  return Object.fromEntries(entries.filter(([file]) => !(file in ranges)));
}
