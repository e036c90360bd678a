import {
  LINE_CLASSES,
  listSome,
  plural,
  sum,
  type ChangeReport,
  type Finding,
  type LineClass,
  type Report,
  type Status,
} from '@codedecay/core';
import { gapsOf } from './gaps';

export const CLASS_MEANINGS: Record<LineClass, string> = {
  proven: 'a test ran it, and noticed each mutant that was tried',
  executed: 'a test ran it; nothing more is known',
  weak: 'a test ran it, but missed a mutant',
  uncovered: 'no test ran it',
  unmeasured: 'no evidence can tell',
};

export const STATUS_WORDS: Record<Status | 'not_run', string> = {
  passed: 'passed',
  failed: 'failed',
  skipped: 'skipped',
  blocked: 'blocked',
  timed_out: 'timed out',
  error: 'error',
  not_run: 'not run',
};

const VERDICTS: Record<Status, string> = {
  ...STATUS_WORDS,
  blocked: 'was blocked',
  error: 'could not finish',
  skipped: 'skipped: nothing was checked',
};

/** One command, probe or adapter, as tables show it. */
export interface CheckRow {
  project: string;
  /** The check's kind, as findings name it. */
  check: string;
  name: string;
  status: Status;
  summary: string;
  durationMs: number;
  cached: boolean;
  rerun: string;
}

export function checkRows({ results, toolAdapters }: Report): CheckRow[] {
  return [
    ...results.map((result) => ({
      ...result,
      check: result.kind === 'probe' ? 'probes' : 'commands',
      summary: result.status === 'skipped' ? result.stderr : (result.error ?? result.command),
    })),
    ...toolAdapters.map((entry) => ({ ...entry, check: entry.kind })),
  ];
}

export function lineCounts({ change }: Report): Record<LineClass, number> {
  const counts = LINE_CLASSES.map((name) => [name, sum(change?.files ?? [], (file) => file[name].length)]);
  return Object.fromEntries(counts);
}

export function verdictOf({ summary }: Report): string {
  return `CodeDecay ${VERDICTS[summary.status]}`;
}

export function scopeOf({ scope, change, shard }: Report): string {
  const since = `${scope.baseRef}${change ? ` (${change.base.slice(0, 7)})` : ''}`;
  const lines = !scope.baseRef
    ? 'everything, as no base was given'
    : scope.kind === 'all' && change
      ? `everything; the change is since ${since}`
      : `lines changed since ${since}`;
  return `Scope: ${lines}${shard ? `; shard ${shard.index} of ${shard.count}` : ''}.`;
}

/** The counts that go with a verdict. Unmeasured lines are always among them. */
export function tallyOf(report: Report): string {
  const counts = lineCounts(report);
  const total = sum(LINE_CLASSES, (name) => counts[name]);
  const classes = LINE_CLASSES.filter((name) => counts[name] > 0 || name === 'unmeasured').map(
    (name) => `${counts[name]} ${name}`,
  );
  const lost = sum(report.change?.lost ?? [], ({ lines }) => lines.length);
  const edits = report.change?.edits ?? [];
  const undecided = sum(report.change?.files ?? [], (file) => file.undecided?.length ?? 0);
  const excluded = (report.change?.roles ?? [])
    .filter(({ role }) => role === 'excluded')
    .map(({ file }) => oneLine(file));
  const failing = gapsOf(report).filter((gap) => gap.failing).length;
  const { total: checks, skipped } = report.summary;
  return [
    report.change &&
      (total > 0 ? `${plural(total, 'changed line')}: ${classes.join(', ')}` : whyNoLine(report.change)),
    edits.length > 0 &&
      `${edits.filter(({ status }) => status === 'pinned').length} of ${plural(edits.length, 'edit')} pinned by a test`,
    undecided && `${plural(undecided, 'line')} with an undecided mutant`,
    excluded.length > 0 && `excluded: ${listSome(excluded)}`,
    lost && `${plural(lost, 'unchanged line')} lost`,
    failing && `${failing} to fix`,
    report.accepted && `${report.accepted.length} accepted`,
    `${plural(checks, 'check')}${skipped > 0 ? `, ${skipped} skipped` : ''}`,
  ]
    .filter(Boolean)
    .join('; ');
}

function whyNoLine({ roles = [], removals = [], deleted }: ChangeReport): string {
  const has = (wanted: string) => roles.some(({ role }) => role === wanted);
  if (removals.length + deleted.length > 0) return 'source was only removed or moved';
  if (has('excluded')) return 'no source line is judged';
  return has('source') ? 'no changed line of source counts here' : 'no source line changed';
}

/** The good news: which test fails when which edit is undone. */
export function pinnedEditsOf({ change }: Report): { file: string; place: string; text: string }[] {
  return (change?.edits ?? [])
    .filter(({ status }) => status === 'pinned')
    .map((edit) => ({
      file: edit.file,
      place: placeOf(edit),
      text: `${edit.name ? `The edit to ${edit.name}` : 'This edit'} is pinned by ${
        listSome(
          edit.tests.map((test) => `"${test}"`),
          2,
        ) || 'tests that never end without it'
      }.`,
    }));
}

export function missedThresholdsOf({ toolAdapters }: Report): string[] {
  return toolAdapters.flatMap(({ missed = [] }) => missed);
}

export function acceptedOf({ accepted = [] }: Report): { project: string; place: string; text: string }[] {
  return accepted.map(({ message, faults, reason, until, ...gap }) => ({
    project: gap.project,
    place: placeOf(gap) || gap.project,
    text: `${faults?.join(' ') ?? message} Accepted${until ? ` until ${until}` : ''}: ${reason}`,
  }));
}

export function cacheNoteOf(report: Report): string | undefined {
  const cached = checkRows(report).filter((row) => row.cached).length;
  return cached > 0
    ? `${plural(cached, 'check')} came from the cache, which saved ${formatDuration(report.summary.savedMs)}.`
    : undefined;
}

export function placeOf({ file, line }: Pick<Finding, 'file' | 'line'>): string {
  return [file, line].filter(Boolean).join(':');
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** Shows control characters and direction overrides as escapes, so that they cannot act on a reader's screen. */
export function visible(text: string): string {
  return text
    .toWellFormed()
    .replace(/\r\n/g, '\n')
    .replace(
      /(?![\n\t])[\p{Cc}\u2028-\u202e\u2066-\u2069\ufffe\uffff]/gu,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
}

export function oneLine(text: string): string {
  return visible(text).replace(/[\n\t]+/g, ' ');
}

/** A text that is no longer than this, its sign of a cut included. */
export function fitted(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

/** Where code hosts, which start at the top of the repository, are to show a finding. */
export function repositoryPath({ scope, configSource }: Report, { file }: Pick<Finding, 'file'>): string {
  // They show nothing without a file, so a finding about the whole run goes to the config.
  const config = /(\.codedecay\/config|codedecay\.config)\.\w+$/.exec(
    configSource?.replaceAll('\\', '/') ?? '',
  )?.[0];
  return `${scope.gitPrefix ?? ''}${file ?? config ?? 'package.json'}`;
}

/** GitHub's older log commands act anywhere in a line. */
export function withoutLogCommands(text: string): string {
  return text.replaceAll('##[', '## [');
}
