import { resolve } from 'node:path';
import { relativeInside, UsageError, type Gap, type Report } from '@codedecay/core';
import { gapsOf } from '@codedecay/report';

/** The gap that a person names by its id, or as `file:line` from `cwd` or from the top of the workspace. */
export function findGap(
  report: Report,
  name: string,
  { root, cwd = root }: { root: string; cwd?: string },
): Gap {
  const gaps = gapsOf(report).filter(({ trusted }) => trusted);
  const [, path, number] = /^(.+):(\d+)$/.exec(name) ?? [];
  const files = path ? [cwd, root].map((folder) => relativeInside(root, resolve(folder, path))) : [];
  const isThere = ({ file, line = 0, endLine = line }: Pick<Gap, 'file' | 'line' | 'endLine'>) =>
    file !== undefined && files.includes(file) && line <= Number(number) && Number(number) <= endLine;
  const byFinding = report.findings.filter(isThere).map(({ gap }) => gap);
  const exact = gaps.filter((gap) => gap.id === name || (isThere(gap) && gap.line === Number(number)));
  const [gap, ...more] =
    exact.length > 0 ? exact : gaps.filter((one) => isThere(one) || byFinding.includes(one.id));

  if (!gap)
    throw new UsageError(
      `The latest report has no gap at "${name}". Run the checks again, and name a gap by its id or as file:line.`,
    );
  if (more.length === 0) return gap;
  const choices = [gap, ...more].map(({ id, message }) => `\n  ${id}  ${message}`);
  throw new UsageError(`There are several gaps at ${name}. Name one by its id:${choices.join('')}`);
}
