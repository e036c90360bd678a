import { join } from 'node:path';
import { readTextIfPresent, sha256, writeAtomically, type Evidence } from '@codedecay/core';

const FILE = 'evidence.json';
const ENVELOPE = /^\{"sha256":"([0-9a-f]{64})","evidence":/;

/** The digest lets a reader notice damage, in a cache or on the way from one, that still parses as JSON. */
export function writeEvidence(folder: string, evidence: Evidence): void {
  const body = JSON.stringify(evidence);
  writeAtomically(join(folder, FILE), `{"sha256":"${sha256(body)}","evidence":${body}}`);
}

export function readEvidence(folder: string): Evidence | 'missing' | 'damaged' {
  const text = readTextIfPresent(join(folder, FILE));
  if (text === undefined) return 'missing';
  const [envelope = '', digest] = ENVELOPE.exec(text) ?? [];
  const body = text.slice(envelope.length, -1);
  return sha256(body) === digest ? (JSON.parse(body) as Evidence) : 'damaged';
}
