import { rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  formatJson,
  messageOf,
  readTextIfPresent,
  secretsOf,
  UsageError,
  WORKSPACE_PROJECT,
  writeAtomically,
  type AuditScore,
  type Check,
  type CheckKey,
  type Focus,
  type Folder,
  type Shard,
} from '@codedecay/core';
import { mayHaveTests } from '@codedecay/suites';
import { allAsAdded, forAudit, planAudit, sourceLinesOf } from '../audit/plan';
import { readChange, type ScopeRequest } from '../change/read';
import type { Change, Scope } from '../change/scope';
import { takeSnapshots } from '../change/snapshots';
import { understand } from '../change/understand';
import { ACCEPTED_FILE, parseAccepted } from '../workspace/accepted';
import { configSchema } from '../workspace/config';
import { ignoreLocalFolder } from '../workspace/local-folder';
import { testPatternsOf } from '../workspace/test-patterns';
import type { Workspace } from '../workspace/workspace';
import { planChecks } from './checks';
import { createKeyMaker, digestOf, hasTrials } from './keys';
import { noticesOf } from './notices';
import { creditorFinder } from './owners';
import { assertPrerequisitesExist } from './prerequisites';
import {
  centralFiles,
  newRunId,
  type CheckFiles,
  type PlannedCheck,
  type RunPlan,
  type Selection,
  type Service,
} from './run-plan';

/** What is known of a run before anything is read, and so can be reported even if nothing can be. */
export interface RunRequest extends ScopeRequest {
  lockId: string;
  shard?: Shard;
  /** It is an audit, which carries on this history. */
  audit?: AuditScore[];
  /** The command that runs one check again or, without one, the whole run. */
  rerun(check?: Check, needsOtherProjects?: boolean): string;
}

/** How the host's checks are run. */
export interface Placement {
  select(checks: Check[], scope: Scope): Selection;
  /** Both are asked after `select`. */
  filesOf?(check: Check): CheckFiles | undefined;
  servicesOf?(check: Check): Service[];
  /** The test files that are enough for a check, where those are known. */
  testFilesOf?(check: Check, scope: Scope): string[] | undefined;
  /** Has the last word on what a check is asked. */
  narrow?(key: CheckKey): CheckKey;
  given?: Given;
}

/** Checks that are given rather than planned, with the lines that the focused ones look at. */
export interface Given {
  checks: Check[];
  focus?: Focus;
}

/** The plan step: reads the change, writes each check's key and clears its evidence. */
export async function planRun(workspace: Workspace, request: RunRequest, host: Placement): Promise<RunPlan> {
  const { given, narrow = (key) => key } = host;
  const { root, projects } = workspace;
  const config = request.audit ? forAudit(workspace.config) : workspace.config;
  const blank = emptyPlan(request);
  if (projects.some(({ name }) => name === WORKSPACE_PROJECT)) {
    throw new UsageError(
      `A project is named "${WORKSPACE_PROJECT}", which is the name of the workspace's own checks. Rename it.`,
    );
  }
  const checks = given?.checks ?? planChecks(workspace);
  const found = await readChange(root, request);
  const { change, scope, meanings } = understand(
    workspace,
    request.audit ? allAsAdded(workspace, found) : found,
  );
  const snapshots = takeSnapshots(scope);
  const selection = host.select(checks, scope);
  const selected = new Set(selection.checks);
  assertPrerequisitesExist(workspace, given ? [] : checks.filter(({ id }) => selected.has(id)));
  const [keyOf, creditorsOf] = [createKeyMaker(workspace, scope, checks, meanings), creditorFinder(checks)];

  const planned: PlannedCheck[] = [];
  for (const check of checks) {
    const testFiles = host.testFilesOf?.(check, scope);
    const files = host.filesOf?.(check) ?? centralFiles(check);
    const key = selected.has(check.id)
      ? narrow({
          ...(await keyOf({ ...check, ...(testFiles && { testFiles }) })),
          ...(given && { focus: given.focus }),
          ...(request.audit && check.focused && { isAudit: true }),
        })
      : undefined;
    if (key) writeKey(root, files, key);
    planned.push({
      ...check,
      ...files,
      ...(request.audit && { thresholds: { ...check.thresholds, advisory: true } }),
      keyDigest: key ? digestOf(key) : '',
      hasTrials: key && hasTrials(key),
      hasNoTests: key && check.dependsOn.length > 0 && hasNoTests(check, workspace.folder.at(check.root)),
      auditedLines: key?.isAudit ? sourceLinesOf(scope, check) : undefined,
      toolVersion: key?.versions[check.kind] ?? Object.values(check.versions)[0],
      rerun: request.rerun(
        check,
        creditorsOf(check.project).some(({ project }) => project !== WORKSPACE_PROJECT),
      ),
      services: host.servicesOf?.(check),
      testPatterns: key && check.suites.map((suite) => testPatternsOf(suite, workspace.folder)),
    });
  }
  const accepted = given ? [] : parseAccepted(workspace.folder.read(ACCEPTED_FILE));
  return {
    ...blank,
    config: { gate: config.gate, report: config.report },
    configFile: workspace.file,
    change: withoutSecrets(change, workspace),
    audit: request.audit && planAudit(workspace.folder, change, request.audit),
    notices: given || request.audit ? [] : noticesOf(workspace, checks, scope, accepted),
    accepted,
    projects: projects.map((project) => ({ ...project, targets: {} })),
    checks: planned,
    selection,
    snapshots,
  };
}

/** The plan of a run that could not start, so that its report says why instead of repeating the last one. */
export function failedPlan(request: RunRequest, error: unknown): RunPlan {
  const plan = emptyPlan(request);
  // The user's own `keepRuns` may be what could not be read, so this run removes no earlier one.
  const report = { ...plan.config.report, keepRuns: Number.MAX_SAFE_INTEGER };
  return { ...plan, config: { ...plan.config, report }, error: messageOf(error) };
}

function emptyPlan({ lockId, base, shard, rerun }: RunRequest): RunPlan {
  const { gate, report } = configSchema().parse({});
  return {
    runId: newRunId(),
    lockId,
    startedMs: Date.now(),
    base,
    shard,
    config: { gate, report },
    change: { files: [] },
    notices: [],
    projects: [],
    checks: [],
    selection: { projects: [], checks: [], narrowed: false },
    snapshots: [],
    rerun: rerun(),
  };
}

function hasNoTests({ suites }: Check, project: Folder): boolean {
  const files = () => project.files().map((file) => project.relative(file));
  return suites.length > 0 && suites.every((suite) => suite.cut && !mayHaveTests(suite, project, files));
}

function writeKey(root: string, { keyFile, evidenceFolder }: CheckFiles, key: CheckKey): void {
  if (key.check.root !== '.' && keyFile.startsWith(`${key.check.root}/`))
    ignoreLocalFolder(join(root, key.check.root));
  const [path, text] = [join(root, keyFile), formatJson(key)];
  if (readTextIfPresent(path) !== text) writeAtomically(path, text);
  // From here on, evidence that exists was made or restored by this run.
  rmSync(join(root, evidenceFolder), { recursive: true, force: true });
}

/** The plan is stored, and a change may remove a line that held a secret. */
function withoutSecrets(change: Change, { folder, projects }: Workspace): Change {
  const mask = secretsOf(folder, projects).maskValues;
  const files = change.files.map((file) => ({
    ...file,
    hunks: file.hunks.map((hunk) => ({ ...hunk, removed: hunk.removed.map(mask) })),
  }));
  return { ...change, files };
}
