import type { LineRange } from '../model/lines';

/** Which lines of a source file can be run at all, whatever a coverage tool makes of them. */
export interface Outline {
  /** Lines with runtime code: no blanks, comments, lone brackets, types, imports or ignored code. */
  code: Set<number>;
  /** Lines that only introduce other lines, such as a function's signature. They ran if those did. */
  headers: Map<number, LineRange>;
  /** Lines that hold a whole named function. Defining it is not running it. */
  definitions: Set<number>;
  /** Lines of code that have a class only where a tool counts them, as in a template. */
  optional?: Set<number>;
  /** The first line of the statement that a later line belongs to. */
  starts?: Map<number, number>;
  /** The first line of the text that a later line belongs to. A source map has no place within a text. */
  texts?: Map<number, number>;
  /** Its tool counts every statement that the user has not excluded, so one that it leaves out has no class. */
  isCountedExactly?: boolean;
  arms?: Arm[];
  /** For languages that we do not parse: the outermost functions. */
  functions?: { name: string; first: number; last: number }[];
}

/** A part of a line that may not run when the line does. */
export interface Arm {
  line: number;
  /** The columns between which a tool may place its start, from 0. */
  from: number;
  to: number;
  quote: string;
}
