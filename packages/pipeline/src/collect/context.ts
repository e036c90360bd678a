import { closeSync, cpSync, openSync, realpathSync, writeSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { CollectContext, CommandOptions } from '@codedecay/adapters';
import {
  CheckFailure,
  COMMANDS_OFF,
  createPathResolver,
  doubtAbout,
  fileKindOf,
  firstLine,
  lazy,
  listFiles,
  ownerFinder,
  owns,
  refusalOf,
  relativeInside,
  runCommand,
  secretsOf,
  sha256,
  WORKSPACE_PROJECT,
  type CheckKey,
  type CommandResult,
  type Folder,
  type Project,
  type Secrets,
  type Headway,
} from '@codedecay/core';
import { Memory, type Baseline, type Lanes, type TrialContext } from '@codedecay/trials';
import type { Ledger } from './ledger';
import { LOCK_TOKEN, PARENT_RUN, type Service } from '../plan/run-plan';
import { sharedFileMatcher } from '../workspace/unowned';
import type { CodeDigester } from '../change/code-digests';
import type { Snapshot } from '../change/snapshots';
import { environmentOf } from '../plan/environment';
import { dependencyFinder } from '../workspace/graph';

export interface CollectOptions {
  workspace: Folder;
  projects: Project[];
  runId: string;
  /** The id under which the checkout is locked. */
  lockId: string;
  /** The workspace-relative folder that holds the check's evidence. */
  evidenceFolder: string;
  cores: number;
  lanes: Lanes;
  services?: Service[];
  /** The changed files that the check reads, as the task runner hashed them. */
  snapshots?: Snapshot[];
  digestOfCode?: CodeDigester;
  signal?: AbortSignal;
  ledger?: Ledger;
  baseline?: Baseline;
  showProgress?(describe: () => Headway): void;
}

/** What a check's contexts share. */
export interface Workshop {
  scratch: string;
  /** Each command that it runs is added here. */
  runs: CommandResult[];
  memory: Memory;
  secrets: Secrets;
  /** The checks whose tests get credit, but cannot run yet. */
  awaits: string[];
}

export function createWorkshop(key: CheckKey, options: CollectOptions, scratch: string): Workshop {
  const { workspace, projects, digestOfCode, snapshots = [] } = options;
  // What differs from push to push is compared through the traces instead.
  const { focus, excluded, addedTests, isAudit, edits, baseFiles, bridges, shared, creditors, ...settings } =
    key;
  const memory = new Memory(workspace, {
    checkId: key.check.id,
    key: key.check.cache
      ? sha256(JSON.stringify([settings, creditors?.checks, creditors?.inputs]))
      : undefined,
    digestOfCode,
    changed: snapshots.map(({ file }) => file),
  });
  const { project } = key.check;
  const near = new Set([
    project,
    ...dependencyFinder(projects)(project),
    ...(creditors?.checks.map((one) => one.project) ?? []),
  ]);
  const secrets = secretsOf(
    workspace,
    project === WORKSPACE_PROJECT ? projects : projects.filter(({ name }) => near.has(name)),
  );
  const awaits = creditors?.checks.map(({ id }) => id).filter((id) => options.ledger?.isAwaited(id)) ?? [];
  return { scratch, runs: [], memory, secrets, awaits };
}

const COMMAND_NOT_FOUND = 127;
/** A shell reports a child that a signal ended as 128 plus the signal: SIGABRT, SIGKILL, SIGSEGV, SIGTERM. */
const KILLED = [134, 137, 139, 143];

/** What an adapter works with, and what only the replay needs. */
export type CheckContext = CollectContext<unknown> &
  TrialContext &
  Pick<CheckKey, 'check' | 'baseFiles' | 'bridges'>;

export function createContext(key: CheckKey, options: CollectOptions, workshop: Workshop): CheckContext {
  const { check, safety, focus, excluded, addedTests, isAudit, baseFiles, bridges, edits } = key;
  const { scratch, runs, memory, secrets } = workshop;
  const { workspace, cores, lanes, signal } = options;
  const { workspaceRoot } = workspace;
  const folder = workspace.at(check.root);
  const env = {
    ...environmentOf(check, workspace),
    [PARENT_RUN]: options.lockId,
    [LOCK_TOKEN]: undefined,
    // Nx sets this for every task, and tests that compare output would see colours.
    ...(process.env['FORCE_COLOR'] === 'true' && { FORCE_COLOR: undefined }),
  };
  const ownerOf = ownerFinder(options.projects);
  const isShared = sharedFileMatcher(options.projects);
  const isSource = (file: string, root = ownerOf(file)?.root ?? '.') =>
    fileKindOf(file, root) === 'source' || (doubtAbout(file, root) ?? 'data') !== 'data';
  const ownFiles = lazy(() =>
    listFiles(folder.path())
      .map((file) => folder.relative(file))
      .filter((file) => owns(check, file)),
  );

  async function tryRun(
    command: string,
    { stdoutFile, isUnlisted, ...own }: CommandOptions = {},
  ): Promise<CommandResult> {
    const descriptor = stdoutFile === undefined ? undefined : openSync(stdoutFile, 'w');
    try {
      const result = await runCommand(command, {
        workspaceRoot: own.root ?? workspaceRoot,
        safety,
        secrets,
        signal: own.signal ?? signal,
        finishEnv: own.finishEnv,
        cwd: own.cwd ?? folder.path(),
        timeoutMs: own.timeoutMs ?? check.timeoutMs,
        env: { ...env, ...own.env },
        onStdout: descriptor === undefined ? undefined : (chunk) => writeSync(descriptor, chunk),
      });
      if (!isUnlisted) runs.push(result);
      return result;
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  const context: Omit<CheckContext, 'engine'> = {
    check,
    plan: check.plan,
    folder,
    checkout: workspace,
    scratch,
    change: { focus, excluded, addedTests, edits },
    isAudit,
    baseFiles,
    bridges,
    cores,
    signal,
    resolve: createPathResolver(workspaceRoot, check.root),
    owns: (file) => owns(check, file),
    credits(file) {
      const isRead = isShared(file) || check.credits?.includes(ownerOf(file)?.name ?? '');
      return Boolean(check.credits && isRead && !owns(check, file) && isSource(file));
    },
    ownFiles,
    sourceFiles: lazy(() => ownFiles().filter((file) => isSource(file))),
    tryRun,
    run: async (command, own) => ranToItsEnd(await tryRun(command, own)),
    requireCommands(command) {
      if (!safety.allowCommands) throw new CheckFailure('command-denied', COMMANDS_OFF, 'skipped');
      const refusal = command && refusalOf(command, { workspaceRoot, cwd: folder.path(), safety });
      if (refusal) throw new CheckFailure('unsafe-command', refusal, 'blocked');
    },
    keepArtifact(path) {
      const real = realpathSync(path);
      if (!relativeInside(workspaceRoot, real) && !relativeInside(scratch, real)) {
        throw new CheckFailure(
          'internal-error',
          `The report names the artifact ${path}, which lies outside the workspace.`,
        );
      }
      const kept = `${options.evidenceFolder}/artifacts/${sha256(real).slice(0, 8)}-${basename(real)}`;
      cpSync(real, join(workspaceRoot, kept));
      return kept;
    },
    ...{ lanes, memory, secrets },
    creditors: lazy(() =>
      (key.creditors?.checks ?? [])
        .filter(({ id }) => !workshop.awaits.includes(id))
        .map((creditor) =>
          createContext({ ...key, check: creditor, creditors: undefined }, options, workshop),
        ),
    ),
    baseline: lazy(() => options.baseline ?? options.ledger?.evidenceOf(`${check.project}:coverage`)),
    showProgress: (describe) => options.showProgress?.(describe),
  };
  return { ...context, engine: context };
}

function ranToItsEnd(result: CommandResult): CommandResult {
  const { status, exitCode = 0, stderr, error = stderr } = result;
  if (status === 'skipped') throw new CheckFailure('command-denied', error, status);
  if (status === 'blocked') throw new CheckFailure('unsafe-command', error, status);
  if (status === 'timed_out') throw new CheckFailure('timeout', error, status);
  if (status === 'error') throw new CheckFailure('internal-error', error);
  if (KILLED.includes(exitCode))
    throw new CheckFailure('internal-error', `It crashed or was killed (exit code ${exitCode}).`);
  if (exitCode === COMMAND_NOT_FOUND && /not found|No such file/.test(stderr)) {
    throw new CheckFailure(
      'missing-tool',
      `A program is missing (${firstLine(stderr)}). Install it, or mend the command.`,
    );
  }
  return result;
}
