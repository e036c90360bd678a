import { posix } from 'node:path';
import { unique } from '@codedecay/core';

/** PIT's globs for all classes that a source file compiles to. The star takes in inner classes. */
export function classGlobsOf(file: string, source: string): string[] {
  const name = /^\s*package\s+([\p{L}\p{N}_$.]+)/mu.exec(source)?.[1];
  const prefix = name ? `${name}.` : '';
  // Other JVM languages name their classes in ways that the text does not show.
  if (!file.endsWith('.java')) return [`${prefix}*`];
  const declared = source.matchAll(/^(?:[\w@]+ +)*(?:class|interface|enum|record) +([\p{L}\p{N}_$]+)/gmu);
  const classes = [posix.basename(file, '.java'), ...[...declared].map(([, type]) => type)];
  return unique(classes).map((type) => `${prefix}${type}*`);
}
