import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  COMMANDS_OFF,
  commitOf,
  CONFIG_FILES,
  defaultBranchOf,
  git,
  listSome,
  messageOf,
  splitLines,
  tryGit,
  unique,
  UsageError,
  writeAtomically,
  type Rehearsal,
  type RehearsedCommit,
  type Report,
} from '@codedecay/core';
import { gapsOf, placeOf } from '@codedecay/report';
import { withWholeCopy } from '@codedecay/trials';
import { ACCEPTED_FILE } from '../workspace/accepted';
import { gitInCopy } from '../workspace/git-in-copy';
import { findWorkspaceRoot } from '../workspace/root';
import { openWorkspace } from '../workspace/workspace';

const MOST_REASONS = 3;

export interface RehearseOptions {
  cwd: string;
  last: number;
  /** The branch. By default, the repository's own. */
  base?: string;
  /** Runs the gate in a copy. */
  gate(copy: string, base: string): Promise<Report>;
  log(message: string): void;
  signal?: AbortSignal;
}

/** Gates a branch's last commits, each against its first parent, in a copy that has today's config and packages. */
export async function rehearse({ cwd, last, base, gate, log, signal }: RehearseOptions): Promise<Rehearsal> {
  const { root, folder, config } = openWorkspace(findWorkspaceRoot(cwd), []);
  if (!config.safety.allowCommands) throw new UsageError(COMMANDS_OFF);
  const named = base ?? defaultBranchOf(root);
  const branch = [named, `origin/${named}`].find((ref) => commitOf(root, ref));
  if (!branch) throw new UsageError(`There is no branch "${named}" to rehearse. Name one with --base.`);
  const prefix = tryGit(root, ['rev-parse', '--show-prefix']) ?? '';
  const history = git(root, [
    'log',
    '--first-parent',
    '--min-parents=1',
    `-${last}`,
    '--format=%H %s',
    '--end-of-options',
    branch,
    '--',
  ]);
  const settings = [...CONFIG_FILES, ACCEPTED_FILE].map(
    (file) => [file, folder.isFile(file) && readFileSync(folder.path(file))] as const,
  );

  return withWholeCopy(root, async (copy) => {
    const inCopy = (...args: string[]) => gitInCopy(copy, args).trim();
    /** Both sides get today's settings, so that those are no part of the change. */
    function restore(commit: string): string {
      inCopy('add', '--all');
      inCopy('read-tree', '--reset', '-u', `${commit}:${prefix}`);
      for (const [file, content] of settings)
        if (content) writeAtomically(join(copy, file), content);
        else rmSync(join(copy, file), { force: true });
      inCopy('add', '--all');
      inCopy('commit', '--quiet', '--allow-empty', '--message=Rehearsal');
      return inCopy('rev-parse', 'HEAD');
    }

    async function judge(commit: string): Promise<Result> {
      const [parent, own] = [restore(`${commit}^`), restore(commit)];
      const report = await gate(copy, parent);
      const failed = failedTestsOf(report);
      if (failed.length === 0) return resultOf(report);
      // A newer Node or package may fail a test that passed in its day.
      restore(`${commit}^`);
      const failedBefore = failedTestsOf(await gate(copy, own));
      return failed.every((name) => failedBefore.includes(name))
        ? skipped([
            `${listSome(failed.map((name) => `"${name}"`))} fails with today's packages, and so it does before this commit.`,
          ])
        : resultOf(report);
    }

    const commits: RehearsedCommit[] = [];
    const lines = splitLines(history);
    for (const [at, line] of lines.entries()) {
      const [commit = '', subject = ''] = line.split(/ (.*)/s, 2);
      log(`Commit ${at + 1} of ${lines.length}: ${commit.slice(0, 7)}`);
      const started = performance.now();
      const result = await judge(commit).catch((error: unknown) => skipped([messageOf(error)]));
      if (signal?.aborted) break;
      commits.push({ commit, subject, ...result, durationMs: Math.round(performance.now() - started) });
    }
    return { branch, commits };
  });
}

type Result = Pick<RehearsedCommit, 'status' | 'gaps' | 'reasons' | 'warnings'>;

function failedTestsOf({ toolAdapters }: Report): string[] {
  return unique(
    toolAdapters.flatMap(({ tests = [] }) =>
      tests.filter(({ status }) => status === 'failed').map(({ name }) => name),
    ),
  );
}

function skipped(reasons: string[]): Result {
  return { status: 'skipped', gaps: 0, reasons: reasons.slice(0, MOST_REASONS), warnings: [] };
}

function resultOf(report: Report): Result {
  const gaps = gapsOf(report).filter(({ trusted }) => trusted);
  const say = (some: typeof gaps) =>
    unique(some.map((gap) => `${placeOf(gap) || gap.project}: ${gap.message}`));
  // A test file that does not load, or a runner that does not start, speaks of the packages and not of the commit.
  const unrunnable = gaps.filter(
    ({ check, rule }) => check === 'coverage' && /^(broken-test|missing-|no-evidence)/.test(rule),
  );
  if (unrunnable.length > 0) return skipped(say(unrunnable));
  const failing = gaps.filter((gap) => gap.failing);
  return {
    status: report.summary.status,
    gaps: failing.length,
    reasons: say(failing).slice(0, MOST_REASONS),
    warnings: say(gaps.filter(({ rule }) => rule === 'warning' || rule === 'flaky')),
  };
}
