import type { EvidenceItem, Finding } from '@codedecay/core';

/** A finding as a rule states it. Its project, fingerprint and source lines are added later. */
export interface Draft extends Omit<
  Finding,
  'fingerprint' | 'project' | 'check' | 'trusted' | 'rerun' | 'excerpt'
> {
  /** Tells it from other findings of its rule on the same text, in a way that survives a move. */
  identity?: string;
  metadata?: Record<string, unknown>;
}

export type ItemDraft = Omit<EvidenceItem, 'id' | 'source' | 'kind' | 'trusted' | 'command'>;

/** What one kind of observation amounts to under a check's thresholds. */
export interface Assessment {
  summary: string;
  findings: Draft[];
  /** The evidence items, where they are not simply the findings. */
  items?: ItemDraft[];
  /** Set when there was nothing to judge. */
  skipped?: string;
}

export function toItem({ severity, message, file, line, artifacts, metadata, detail }: Draft): ItemDraft {
  const more = { ...metadata, ...(detail && { detail }) };
  return {
    severity,
    summary: message,
    file,
    line,
    artifactPath: artifacts?.[0],
    metadata: Object.keys(more).length > 0 ? more : undefined,
  };
}

export function isBelow(part: number, whole: number, percent: number): boolean {
  return part * 100 < percent * whole - 1e-9;
}
