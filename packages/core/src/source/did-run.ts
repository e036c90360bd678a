import { lineRan, type FileCoverage } from '../model/line-table';
import { linesOf } from '../model/lines';
import type { Arm, Outline } from './outline-model';

/** Whether a test ran a line of code, or nothing when the coverage cannot tell. */
export function didRun(coverage: FileCoverage, outline: Outline, line: number): boolean | undefined {
  const table = coverage.refined ?? coverage.lines;
  if (outline.definitions.has(line) && coverage.uncalled?.includes(line)) return false;
  const inside = linesUnder(outline, line).map((inner) => didRun(coverage, outline, inner));
  if (inside.includes(true) || inside.includes(false)) return inside.includes(true);
  // No line of a statement has run before the statement has started.
  const start = outline.starts?.get(line);
  return (
    lineRan(table, line) ??
    lineRan(table, outline.texts?.get(line) ?? line) ??
    (start && lineRan(table, start) === false ? false : undefined)
  );
}

/** Whether the tool that measured a file counts this line at all. One that it does not count has no class. */
export function isCounted(coverage: FileCoverage, outline: Outline, line: number): boolean {
  if (outline.optional?.has(line)) return didRun(coverage, outline, line) !== undefined;
  if (!outline.isCountedExactly || coverage.lines === '') return true;
  const isListed = (one: number) => lineRan(coverage.lines, outline.starts?.get(one) ?? one) !== undefined;
  const body = linesUnder(outline, line).filter((inner) => inner > line);
  return body.length > 0
    ? body.some(isListed)
    : isListed(line) || lineRan(coverage.lines, line) !== undefined;
}

/** The arms and callbacks on a line that no test ran, outermost first. */
export function untakenArms({ untaken = [] }: FileCoverage, { arms = [] }: Outline, line: number): Arm[] {
  // Compilers make branches of their own, so only those that the source has count.
  const columns = untaken.filter(([at]) => at === line).map(([, column]) => column);
  if (columns.length === 0) return [];
  return arms.filter(
    (arm) => arm.line === line && columns.some((column) => arm.from <= column && column <= arm.to),
  );
}

function linesUnder({ headers, code }: Outline, line: number): number[] {
  const body = headers.get(line);
  return body ? linesOf(body).filter((inner) => code.has(inner) && !headers.has(inner)) : [];
}
