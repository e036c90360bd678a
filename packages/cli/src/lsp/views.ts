import { listSome, type Gap, type Report } from '@codedecay/core';
import {
  adviceOf,
  codeBlock,
  describeFault,
  diffLinesOf,
  escapeMarkdown,
  gapsOf,
  proseMarkdown,
  tallyOf,
  verdictOf,
} from '@codedecay/report';
import { DiagnosticSeverity, Range, uinteger, type Diagnostic } from 'vscode-languageserver/node';

/** Beyond the protocol: the notification `codedecay/status`, for a status bar and a gutter. */
export interface Status {
  state: 'checking' | 'passed' | 'failed';
  text: string;
  detail?: string;
  /** By a file's URI. Lines count from 1. */
  files?: Record<string, Record<'proven' | 'weak' | 'uncovered', number[]>>;
}

export function statusOf(report: Report, uriOf: (file: string) => string): Status {
  const failing = gapsOf(report).filter((gap) => gap.failing).length;
  const files = (report.change?.files ?? []).map(({ file, proven, weak, uncovered }) => [
    uriOf(file),
    { proven, weak, uncovered },
  ]);
  return {
    state: failing > 0 ? 'failed' : 'passed',
    text: failing > 0 ? `CodeDecay: ${failing} to fix` : verdictOf(report),
    detail: tallyOf(report),
    files: Object.fromEntries(files),
  };
}

/** The lines of a gap and of all its faults, counted from 1. */
export function linesOfGap({ line = 1, endLine = line, faults }: Gap): [first: number, last: number] {
  const all = [line, endLine, ...faults.flatMap((fault) => fault.line ?? [])];
  return [Math.min(...all), Math.max(...all)];
}

export function diagnosticOf(gap: Gap): Diagnostic {
  const { id, line = 1, endLine = line, excerpt: [text = ''] = [], failing, message } = gap;
  return {
    range: Range.create(line - 1, Math.max(0, text.search(/\S/)), endLine - 1, uinteger.MAX_VALUE),
    severity: failing ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    source: 'CodeDecay',
    code: id,
    message: `${message} ${adviceOf(gap)}`.trim(),
  };
}

export function hoverOf(gap: Gap): string {
  const faults = gap.faults.flatMap((fault) => [
    proseMarkdown(describeFault(fault, gap)),
    ...(fault.diff ? [codeBlock(diffLinesOf(fault.diff).join('\n'), 'diff')] : []),
  ]);
  const tests = gap.tests?.length ? [`Tests that ran it: ${escapeMarkdown(listSome(gap.tests, 10))}`] : [];
  return [...(faults.length > 0 ? faults : [proseMarkdown(gap.message)]), ...tests].join('\n\n');
}
