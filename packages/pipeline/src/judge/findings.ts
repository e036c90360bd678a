import {
  compareText,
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
  return {
    show,
    slice: (file: string, first: number, last: number) =>
      linesOf(file)
        .slice(first - 1, last)
        .map(show),
  };
}
export type SourceViewer = ReturnType<typeof createSourceViewer>;

/** Turns remarks into findings: with their project and source lines, a stable fingerprint, and worst first. */
export function finishFindings(remarks: (Remark & Origin)[], scope: Scope, source: SourceViewer): Finding[] {
  const seen = new Map<string, number>();
  const findings = remarks
    .sort(byPlace)
    .map(({ identity, about, isCreditable, isDeferred, ...remark }): Finding => {
      const { file, line, endLine = line } = remark;
      const excerpt =
        file && line ? source.slice(file, line, Math.min(endLine ?? line, line + EXCERPT_LINES - 1)) : [];
      const project = file && remark.project === WORKSPACE_PROJECT ? scope.projectOf(file) : remark.project;
      const traits = JSON.stringify([project, remark.check, remark.rule, file, excerpt[0]?.trim(), identity]);
      seen.set(traits, (seen.get(traits) ?? 0) + 1);
      return {
        fingerprint: sha256(`${traits}${seen.get(traits)}`).slice(0, 32),
        ...remark,
        project,
        excerpt: excerpt.length > 0 ? excerpt : undefined,
      };
    });
  return findings.sort(worstFirst);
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
