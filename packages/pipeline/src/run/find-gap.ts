import { resolve } from 'node:path';
import { relativeInside, UsageError, type Gap, type Report } from '@codedecay/core';
import { gapsOf } from '@codedecay/report';

/** The gaps that a person names by an id, a file or `file:line`, from `cwd` or from the top of the workspace. */
export function findGaps(
  report: Report,
  name: string,
  { root, cwd = root }: { root: string; cwd?: string },
): Gap[] {
  const gaps = gapsOf(report).filter(({ trusted }) => trusted);
  const [, path = name, number] = /^(.+):(\d+)$/.exec(name) ?? [];
  const whole = [cwd, root].map((folder) => relativeInside(root, resolve(folder, path)));
  // A file's last parts are enough, unless they are the whole path of another.
  const isNamed = (file: string) =>
    gaps.some((gap) => whole.includes(gap.file ?? '')) ? whole.includes(file) : file.endsWith(`/${path}`);
  const isThere = ({ file, line = 0, endLine = line }: Pick<Gap, 'file' | 'line' | 'endLine'>) =>
    file !== undefined && isNamed(file) && (!number || (line <= Number(number) && Number(number) <= endLine));
  const byFinding = report.findings.filter(isThere).map(({ gap }) => gap);
  const exact = gaps.filter((gap) => gap.id === name || (isThere(gap) && gap.line === Number(number)));
  const found = exact.length > 0 ? exact : gaps.filter((one) => isThere(one) || byFinding.includes(one.id));
  if (found.length === 0)
    throw new UsageError(
      `The latest report has no gap at "${name}". Run the checks again, and name a gap by its id or as file:line.`,
    );
  return found;
}

export function findGap(...given: Parameters<typeof findGaps>): Gap {
  const [gap, ...more] = findGaps(...given) as [Gap];
  if (more.length === 0) return gap;
  const choices = [gap, ...more].map(({ id, message }) => `\n  ${id}  ${message}`);
  throw new UsageError(`There are several gaps at ${given[1]}. Name one by its id:${choices.join('')}`);
}
