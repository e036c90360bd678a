import { lineRan, type FileCoverage } from '../model/line-table';
import { linesOf } from '../model/lines';
import type { Outline } from './outline-model';

/** Whether a test ran a line of code, or nothing when the coverage cannot tell. */
export function didRun(coverage: FileCoverage, outline: Outline, line: number): boolean | undefined {
  const table = coverage.refined ?? coverage.lines;
  if (outline.definitions.has(line) && coverage.uncalled?.includes(line)) return false;
  const body = outline.headers.get(line);
  const inside = body
    ? linesOf(body)
        .filter((inner) => outline.code.has(inner) && !outline.headers.has(inner))
        .map((inner) => didRun(coverage, outline, inner))
    : [];
  return inside.includes(true) ? true : inside.includes(false) ? false : lineRan(table, line);
}
