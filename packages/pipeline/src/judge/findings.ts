import {
  compareText,
  counter,
  keepStart,
  LIMITS,
  memoize,
  severityRank,
  sha256,
  splitLines,
  WORKSPACE_PROJECT,
} from '@codedecay/core';
import type { Finding, Masker, Remark } from '@codedecay/core';
import type { Scope } from '../change/scope';

const EXCERPT_LINES = 6;

export interface Origin {
  project: string;
  check: string;
  rerun: string;
  trusted: boolean;
}

/** The workspace's source lines as reports may show them. */
export function createSourceViewer(scope: Scope, mask: Masker) {
  const linesOf = memoize((file: string) => splitLines(scope.textOf(file) ?? ''));
  const show = (text: string) => keepStart(mask(text), LIMITS.sourceLineCharacters);
  const slice = (file: string, first: number, last: number) =>
    linesOf(file)
      .slice(first - 1, last)
      .map(show);
  function excerpt(file?: string, line?: number, endLine = line ?? 0): string[] | undefined {
    const lines = file && line ? slice(file, line, Math.min(endLine, line + EXCERPT_LINES - 1)) : [];
    return lines.length > 0 ? lines : undefined;
  }
  const textOf = memoize((file: string) => linesOf(file).map(mask).join('\n'));
  return { show, slice, excerpt, textOf };
}
export type SourceViewer = ReturnType<typeof createSourceViewer>;

/** A remark with what is known of its check, and as the report has it. */
export interface Stated {
  remark: Remark & Origin;
  finding: Finding;
}

/** Turns remarks into findings: with their project and source lines, and a stable fingerprint. */
export function finishFindings(remarks: (Remark & Origin)[], scope: Scope, source: SourceViewer): Stated[] {
  const count = counter<string>();
  return remarks.toSorted(byPlace).map((remark) => {
    const { identity, about, isCreditable, isDeferred, caveat, isBinding, unrun, fault, parts, ...shown } =
      remark;
    const { file, line, endLine } = shown;
    const excerpt = source.excerpt(file, line, endLine);
    const project = file && remark.project === WORKSPACE_PROJECT ? scope.projectOf(file) : remark.project;
    const traits = JSON.stringify([project, remark.check, remark.rule, file, excerpt?.[0]?.trim(), identity]);
    const fingerprint = sha256(`${traits}${count(traits)}`).slice(0, 32);
    return { remark, finding: { fingerprint, ...shown, project, excerpt } };
  });
}

export function worstFirst(a: Finding, b: Finding): number {
  return (
    Number(b.failing) - Number(a.failing) ||
    severityRank(b.severity) - severityRank(a.severity) ||
    byPlace(a, b)
  );
}

function byPlace(a: Pick<Finding, 'file' | 'line'>, b: Pick<Finding, 'file' | 'line'>): number {
  return compareText(a.file ?? '', b.file ?? '') || (a.line ?? 0) - (b.line ?? 0);
}
