import {
  groupBy,
  type ChangedFileReport,
  type ChangeReport,
  type DiffLine,
  type FileRole,
} from '@codedecay/core';
import type { ChangedFile } from '../change/scope';
import type { Facts } from './facts';
import type { SourceViewer } from './findings';
import { linesByClass, type JudgedFile } from './lines';
import { lossesOf, lostLines, removedTests } from './replay';
import { describeEdit } from './undo';

const CONTEXT_LINES = 3;

export function describeChange(facts: Facts, source: SourceViewer): ChangeReport | undefined {
  const { scope, files, judged } = facts;
  if (!scope.base) return undefined;
  const replays = judged.flatMap(({ evidence }) => evidence.replay ?? []);
  const edits = judged
    .flatMap(({ evidence }) => evidence.edits ?? [])
    .filter(({ file }) => !facts.isExcluded(file));
  const removals = scope.files.flatMap(
    ({ file, meaning }) => meaning?.removals.map((line) => ({ file, line })) ?? [],
  );
  const removed = removedTests(facts).map(({ file, test }) => ({ file, test }));
  return {
    base: scope.base,
    tests: scope.files.filter(({ kind }) => kind === 'test').map(({ file }) => file),
    deleted: scope.files
      .filter(({ kind, status }) => kind === 'source' && status === 'deleted')
      .map(({ file }) => file),
    files: files.map((file) => describeFile(file, source)),
    roles: scope.files.map(({ file }) => ({ file, ...roleIn(facts, file) })),
    edits: edits.length > 0 ? edits.map(describeEdit) : undefined,
    removals: removals.length > 0 ? removals : undefined,
    lost: replays
      .flatMap((replay) => lossesOf(replay, facts))
      .map((loss) => ({ file: loss.file, project: scope.projectOf(loss.file), lines: lostLines(loss) })),
    removedTests: removed.length > 0 ? removed : undefined,
    rewritten: replays.flatMap(({ rewritten }) =>
      rewritten.map(({ file = '', name, message }) => ({ file, test: name, message })),
    ),
  };
}

function roleIn({ scope, isExcluded }: Facts, file: string): Omit<FileRole, 'file'> {
  return scope.kindOf(file) === 'source' && isExcluded(file)
    ? { role: 'excluded', reason: "The test runner's coverage settings leave it out." }
    : scope.roleOf(file);
}

function describeFile({ change, lines }: JudgedFile, source: SourceViewer): ChangedFileReport {
  const credited = [...groupBy(lines, ({ creditedTo }) => creditedTo)].flatMap(([project, some]) =>
    project ? [[project, some.map(({ line }) => line)]] : [],
  );
  const undecided = lines.filter(({ isUndecided }) => isUndecided).map(({ line }) => line);
  return {
    file: change.file,
    project: change.project,
    ...linesByClass(lines),
    credited: credited.length > 0 ? Object.fromEntries(credited) : undefined,
    moved: change.meaning?.moved.length ? change.meaning.moved : undefined,
    undecided: undecided.length > 0 ? undecided : undefined,
    mutants: Object.fromEntries(
      lines.filter(({ mutants }) => mutants > 0).map(({ line, mutants }) => [line, mutants]),
    ),
    diff: diffLines(change, source),
  };
}

function diffLines({ file, hunks }: ChangedFile, source: SourceViewer): DiffLine[] {
  const take = (kind: DiffLine['kind'], first: number, last: number) =>
    source.slice(file, first, last).map((text, at) => ({ kind, line: first + at, text }));
  let next = 1;
  return hunks.flatMap(({ line, added, removed }, at) => {
    const before = take('context', Math.max(next, line - CONTEXT_LINES), line - 1);
    next = Math.min(line + added + CONTEXT_LINES, hunks[at + 1]?.line ?? Infinity);
    return [
      ...before,
      ...removed.map((text): DiffLine => ({ kind: 'removed', text: source.show(text) })),
      ...take('added', line, line + added - 1),
      ...take('context', line + added, next - 1),
    ];
  });
}
