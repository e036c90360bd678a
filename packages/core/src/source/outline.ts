import type { LineRange } from '../model/lines';
import { languageOf } from './file-kinds';
import { outlineByLine } from './outline-by-line';
import { outlineScript } from './outline-script';

/** Which lines of a source file can be run at all, whatever a coverage tool makes of them. */
export interface Outline {
  /** Lines with runtime code: no blanks, comments, lone brackets, types, imports or ignored code. */
  code: Set<number>;
  /** Lines that only introduce other lines, such as a function's signature. They ran if those did. */
  headers: Map<number, LineRange>;
  /** Lines that hold a whole named function. Defining it is not running it. */
  definitions: Set<number>;
}

export function outlineOf(file: string, text: string): Outline {
  const language = languageOf(file);
  return (language === 'javascript' ? outlineScript(file, text) : undefined) ?? outlineByLine(language, text);
}
