import { groupBy, isFailure, LINE_CLASSES, percentOf, plural, sum } from '@codedecay/core';
import type { Audit, AuditedFile, Report } from '@codedecay/core';
import { checkRows } from '../wording';

const FIRST_FILES = 10;
const UNKNOWN_COMMITS =
  'Commits are unknown, since git lacks the history, so files are ranked by their gaps alone. Fetch all of it.';

/** What some files amount to. `open` are the lines that are weak, uncovered or unmeasured. */
export function tally(files: AuditedFile[]) {
  const [killed, mutants] = [
    sum(files, (file) => file.mutants.killed),
    sum(files, (file) => sum(Object.values(file.mutants), Number)),
  ];
  const lines = sum(files, (file) => sum(LINE_CLASSES, (name) => file[name].length));
  const open = sum(
    files,
    ({ weak, uncovered, unmeasured }) => weak.length + uncovered.length + unmeasured.length,
  );
  return {
    lines,
    open,
    killed,
    mutants,
    score: mutants > 0 ? `${Math.floor(percentOf(killed, mutants))}%` : '–',
  };
}

export function filesToFix({ files }: Audit): AuditedFile[] {
  return files.filter((file) => tally([file]).open > 0).slice(0, FIRST_FILES);
}

export function ownersOf({ owners }: AuditedFile): string[] {
  return owners.length > 0 ? owners : ['No owner'];
}

/** The files of each project or owner. Whoever has the most open lines comes first. */
export function groupsOf({ files }: Audit, by: 'project' | 'owner'): [name: string, files: AuditedFile[]][] {
  const namesOf = (file: AuditedFile) => (by === 'project' ? [file.project] : ownersOf(file));
  const pairs = files.flatMap((file) => namesOf(file).map((name) => ({ name, file })));
  return [...groupBy(pairs, ({ name }) => name)]
    .map(([name, own]) => ({ name, files: own.map(({ file }) => file) }))
    .map((group) => ({ ...group, open: tally(group.files).open }))
    .sort((a, b) => b.open - a.open)
    .map(({ name, files }) => [name, files]);
}

export function headlineOf({ files }: Audit): string {
  const { killed, mutants, score } = tally(files);
  return mutants > 0
    ? `Tests notice ${score} of the faults: ${killed} of ${plural(mutants, 'mutant')}`
    : 'No mutant was tried';
}

/** The sentences under the headline. */
export function notesOf({ files, history, idleTests }: Audit): string[] {
  const { lines, open } = tally(files);
  const [before, now] = [history.at(-2), history.at(-1)];
  const undecided = sum(files, ({ mutants }) => mutants.undecided);
  return [
    `Of ${plural(lines, 'line')} in ${plural(files.length, 'file')}, ${open} are weak, uncovered or unmeasured.`,
    typeof before?.score === 'number' &&
      typeof now?.score === 'number' &&
      `The score was ${before.score}% on ${before.date.slice(0, 10)}, and is ${now.score}% now.`,
    undecided > 0 && `${plural(undecided, 'mutant has', 'mutants have')} no result, and count as unnoticed.`,
    idleTests.length > 0 && `${plural(idleTests.length, 'test notices', 'tests notice')} no fault.`,
    files.some(({ commits }) => commits === null) && UNKNOWN_COMMITS,
  ].filter((note) => note !== false);
}

const brokenChecks = (report: Report) => checkRows(report).filter(({ status }) => isFailure(status));

/** What has kept the audit from being whole. */
export function breakageOf(report: Report): string[] {
  return brokenChecks(report).map(
    ({ project, check, summary }) => `${project}:${check} did not finish. ${summary}`,
  );
}

export function brokenProjectsOf(report: Report): Set<string> {
  return new Set(brokenChecks(report).map(({ project }) => project));
}

export const FILE_COLUMNS = ['File', 'Open lines', 'Score', 'Commits', 'Owners'];
export const GROUP_COLUMNS = ['Files', 'Lines', 'Open lines', 'Score'];

export function fileRow(file: AuditedFile): string[] {
  const { open, score } = tally([file]);
  return [file.file, String(open), score, String(file.commits ?? 'unknown'), file.owners.join(' ')];
}

export function groupRow([name, files]: [string, AuditedFile[]]): string[] {
  const { lines, open, score } = tally(files);
  return [name, String(files.length), String(lines), String(open), score];
}
