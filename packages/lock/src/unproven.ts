import {
  fileAtCommit,
  formatRange,
  linesOf,
  readOwnText,
  sha256,
  sortLines,
  splitLines,
  toRanges,
  unique,
  unlessRefused,
} from '@codedecay/core';
import { measureRanges, type Workspace } from '@codedecay/pipeline';
import { diffArrays } from 'diff';
import type { Baseline } from './baseline';
import type { Measured } from './gaps';
import type { CheckRun } from './session';

/** Edited lines of which the locked tests say nothing. */
export interface Unproven {
  file: string;
  lines: number[];
}

/** Enough to tell later which lines were edited, without keeping the code. */
export function lineDigestsOf(text: string): string[] {
  return splitLines(text).map((line) => sha256(line.trim()).slice(0, 8));
}

/** The edited lines that no locked test runs, and the places where lines that none ran are gone. */
export function findUnproven(
  { root, folder }: Workspace,
  baseline: Baseline,
  files: string[],
  runs: CheckRun[],
): Unproven[] {
  const textOf = (file: string) => readOwnText(folder.path(file)) ?? '';
  const { coverage } = baseline.evidence as Partial<Measured>;

  return files.flatMap((file) => {
    const before = baseline.lines?.[file] ?? fromGit(root, file, baseline.originals[file]);
    if (!before) return [];
    const wasUnrun = new Set(
      coverage?.measured ? coverage.uncovered.find((one) => one.file === file)?.lines : [],
    );
    const [added, removed]: [number[], number[]] = [[], []];
    let [oldLine, line] = [1, 1];
    const parts = diffArrays(before, lineDigestsOf(textOf(file)));
    for (const [at, { count, ...part }] of parts.entries()) {
      if (part.added) added.push(...linesOf([line, line + count - 1]));
      if (
        part.removed &&
        !parts[at + 1]?.added &&
        linesOf([oldLine, oldLine + count - 1]).some((one) => wasUnrun.has(one))
      )
        removed.push(line);
      if (!part.added) oldLine += count;
      if (!part.removed) line += count;
    }
    const unrun = measureRanges({ [file]: toRanges(added) }, runs, textOf).coverage?.uncovered[file] ?? [];
    const lines = sortLines(unique([...unrun, ...removed]));
    return lines.length > 0 ? { file, lines } : [];
  });
}

/** An older baseline has only the whole file's digest, which the last commit mostly matches. */
function fromGit(root: string, file: string, digest?: string): string[] | undefined {
  const bytes = unlessRefused(() => fileAtCommit(root, 'HEAD', file));
  return bytes && sha256(bytes) === digest ? lineDigestsOf(new TextDecoder().decode(bytes)) : undefined;
}

export function describeUnproven(unproven: Unproven[]): string {
  const places = unproven.map(({ file, lines }) => `${file}:${toRanges(lines).map(formatRange).join(',')}`);
  return `Unproven: no locked test runs the edited lines ${places.join(', ')}.`;
}
