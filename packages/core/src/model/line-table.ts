import { FormatError } from '../errors';
import { LIMITS } from '../limits';
import type { LineRange } from './lines';

/** One character for each line of a file: "1" ran, "0" did not, "-" was not measured. */
export type LineTable = string;

export interface FileCoverage {
  /** The tool's own account of the lines. Totals come from it. */
  lines: LineTable;
  /**
   * The same, with the lines that only statements and branches can settle: the inside of a statement of
   * several lines, a branch that no test took. The verdict on a change comes from it.
   */
  refined?: LineTable;
  /** Lines on which functions start, none of which was called. */
  uncalled?: number[];
  /** Where branches, statements and functions start that did not run, on lines that did. Columns count from 0. */
  untaken?: [line: number, column: number][];
  /** Positions in `Observations.reports` of the reports that measure this file. */
  reports?: number[];
}

// In this order, so that the larger of two marks is the merged one.
const [UNMEASURED, MISSED, HIT] = ['-', '0', '1'].map((mark) => mark.charCodeAt(0)) as [
  number,
  number,
  number,
];

/** From Node's pool, as a large report needs tens of thousands. */
const blankMarks = (length: number) => Buffer.allocUnsafe(length).fill(UNMEASURED);

/** Shared by the tables of one report, in which a few bytes can stand for a million lines. */
export class LineBudget {
  private left: number = LIMITS.reportLines;

  spend(lines: number): void {
    this.left -= lines;
    if (this.left < 0)
      throw new FormatError(`it measures more than the limit of ${LIMITS.reportLines} lines`);
  }
}

export class LineTableBuilder {
  private marks = blankMarks(256);
  private length = 0;

  constructor(private readonly budget = new LineBudget()) {}

  /** A line that is recorded twice ran if either record says so. */
  add(line: number, ran: boolean): void {
    this.set(line, ran || this.marks[line - 1] === HIT);
  }

  /** Overrules what is known about a line. */
  set(line: number, ran: boolean): void {
    if (!Number.isInteger(line) || line > LIMITS.lineNumber) {
      throw new FormatError(`${line} is not a line number between 1 and ${LIMITS.lineNumber}`);
    }
    // Compilers put generated code on line 0.
    if (line < 1) return;
    this.budget.spend(Math.max(1, line - this.length));
    if (line > this.marks.length) {
      const grown = blankMarks(line * 2);
      this.marks.copy(grown);
      this.marks = grown;
    }
    this.marks[line - 1] = ran ? HIT : MISSED;
    this.length = Math.max(this.length, line);
  }

  setRange([first, last]: LineRange, ran: boolean): void {
    if (last < Math.max(first, 1)) return;
    this.set(last, ran);
    this.budget.spend(last - first);
    this.marks.fill(ran ? HIT : MISSED, Math.max(first, 1) - 1, last);
  }

  build(): LineTable {
    return this.marks.toString('latin1', 0, this.length);
  }
}

/** Whether a line ran, or nothing when the table does not measure it. */
export function lineRan(table: LineTable, line: number): boolean | undefined {
  const mark = table.charCodeAt(line - 1);
  return mark === HIT ? true : mark === MISSED ? false : undefined;
}

export function linesThat(table: LineTable, ran: boolean): number[] {
  const lines = [];
  for (let line = 1; line <= table.length; line++) if (lineRan(table, line) === ran) lines.push(line);
  return lines;
}

function mergeTables(a: LineTable, b: LineTable): LineTable {
  const [longer, shorter] = a.length < b.length ? [b, a] : [a, b];
  const marks = Buffer.from(longer, 'latin1');
  for (let at = 0; at < shorter.length; at++)
    marks[at] = Math.max(longer.charCodeAt(at), shorter.charCodeAt(at));
  return marks.toString('latin1');
}

/**
 * A line is covered if either measurement ran it. Measurements merge as lines, never as statements:
 * two tools cut the same file into different statements.
 */
export function mergeFileCoverage(a: FileCoverage | undefined, b: FileCoverage): FileCoverage {
  if (!a) return b;
  const uncalled = a.uncalled?.filter((line) => b.uncalled?.includes(line));
  // Two tools place one arm in different columns, so a line is whole if either saw it whole.
  const stillUntaken = (one: FileCoverage, other: FileCoverage) =>
    (one.untaken ?? []).filter(([line, column]) => {
      const same = (other.untaken ?? []).filter(([at]) => at === line);
      return (
        lineRan(other.refined ?? other.lines, line) !== true ||
        same.some(([, at]) => Math.abs(at - column) < 5)
      );
    });
  const untaken = [...stillUntaken(a, b), ...stillUntaken(b, a)];
  return {
    ...(untaken.length > 0 && { untaken }),
    lines: mergeTables(a.lines, b.lines),
    ...((a.refined ?? b.refined) && { refined: mergeTables(a.refined ?? a.lines, b.refined ?? b.lines) }),
    ...(uncalled?.length ? { uncalled } : {}),
    ...((a.reports ?? b.reports) && { reports: [...new Set([...(a.reports ?? []), ...(b.reports ?? [])])] }),
  };
}
