import {
  groupBy,
  languageOf,
  ownerFinder,
  fileKindOf,
  doubtAbout,
  splitLines,
  splitRecords,
  sum,
  tryGit,
} from '@codedecay/core';
import type { AuditScore, Check, Config, Folder } from '@codedecay/core';
import type { Change, Scope } from '../change/scope';
import type { Workspace } from '../workspace/workspace';
import { ownersFinder } from './codeowners';

/** What an audit knows of the files from outside the checks. */
export interface AuditPlan {
  owners: Record<string, string[]>;
  /** Absent where git does not have the history. */
  commits?: Record<string, number>;
  history: AuditScore[];
}

/** Gaps never fail an audit. */
export function forAudit(config: Config): Config {
  return { ...config, gate: { ...config.gate, unmeasured: 'warn', undecided: 'warn' } };
}

/** An audit gives each line its class by the gate's own rules, as if one change had added all the code. */
export function allAsAdded({ folder, projects }: Workspace, change: Change): Change {
  const ownerOf = ownerFinder(projects);
  const mayBeSource = (file: string, root = ownerOf(file)?.root ?? '.') =>
    languageOf(file) && (fileKindOf(file, root) === 'source' || doubtAbout(file, root));
  const files = folder.files().filter((file) => mayBeSource(file) && folder.isFile(file));
  const hunksOf = (file: string) => [
    { line: 1, added: splitLines(folder.read(file) ?? '').length, removed: [] },
  ];
  return {
    ...change,
    files: files.map((file) => ({ file, status: 'added', hunks: hunksOf(file), modifiedMs: 0 })),
  };
}

export function sourceLinesOf(scope: Scope, { project }: Check): number {
  const sources = scope.filesOf(project).filter(({ kind }) => kind === 'source');
  return sum(sources, ({ hunks }) => sum(hunks, ({ added }) => added));
}

export function planAudit(
  workspace: Folder,
  { files, gitPrefix = '' }: Change,
  history: AuditScore[],
): AuditPlan {
  const ownersOf = ownersFinder(workspace, gitPrefix);
  const owners = Object.fromEntries(files.map(({ file }) => [file, ownersOf(file)]));
  const root = workspace.workspaceRoot;
  if (tryGit(root, ['rev-parse', '--is-shallow-repository']) !== 'false') return { owners, history };
  const log = tryGit(root, [
    'log',
    '--since=1 year ago',
    '--name-only',
    '--no-renames',
    '--relative',
    '--format=',
    '-z',
  ]);
  const byFile = groupBy(splitRecords(log ?? ''), (file) => file);
  return {
    owners,
    history,
    commits: Object.fromEntries(files.map(({ file }) => [file, byFile.get(file)?.length ?? 0])),
  };
}
