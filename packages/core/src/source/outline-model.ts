import type { LineRange } from '../model/lines';

/** Which lines of a source file can be run at all, whatever a coverage tool makes of them. */
export interface Outline {
  /** Lines with runtime code: no blanks, comments, lone brackets, types, imports or ignored code. */
  code: Set<number>;
  /** Lines that only introduce other lines, such as a function's signature. They ran if those did. */
  headers: Map<number, LineRange>;
  /** Lines that hold a whole named function. Defining it is not running it. */
  definitions: Set<number>;
}
