import { splitLines } from '../text';
import type { Outline } from './outline-model';
import { outlineByStatement } from './outline-by-statement';
import { DIALECTS } from './dialects';

const COMMENT = { hash: /^#/, slashes: /^(\/\/|<!--.*-->$)/ };
const IMPORT =
  /^(import\b|package\s|namespace\s|using\s+[\w.]+;|use\s+[\w:\\{}, *]+;|#(include|pragma|if|ifn?def|else|endif)\b)/;
const STRUCTURE = /^([\s{}()[\];,:]|\b(else|try|finally|do|end)\b)*$/;
const NO_COVER = /LCOV_EXCL_LINE/;

/** Text that runs over several lines without being code: how it opens, and what closes it. */
const BLOCKS: [opening: RegExp, closing: string][] = [
  [/^\/\*/, '*/'],
  [/^<style\b/, '</style>'],
];

/** Blocks in which nothing counts: Rust's own tests, and types whose members have no body. */
const TEST_MODULE = /^#\[(cfg\(test\)|test)\]/;
const TYPE_BLOCK =
  /^((pub(lic)?(\(\w+\))?|internal|private|typedef|partial) )*(interface|struct|union|enum)\b[^=(;]*$/;
const PROTOTYPE = /^(?!return\b)[A-Za-z_][\w\s*&:<>,]*[\s*&]\w+\([^={}]*\)( const)?;$/;

/** The head of a type, or of a method whose brace follows. Tools differ in whether they count it. */
const HEADER =
  /^(\w+ )*(class|record|impl|trait|module)\b[^=;]*$|^(public|private|protected|internal) [^=;{]*\)$/;

/** An outline from the look of each line, for languages that we do not parse. In doubt, a line is code. */
export function outlineByLine(language: string | undefined, text: string): Outline {
  const dialect = DIALECTS[language ?? ''];
  if (dialect) return outlineByStatement(dialect, text);

  const comment = language === 'ruby' ? COMMENT.hash : COMMENT.slashes;
  const [code, optional] = [new Set<number>(), new Set<number>()];
  let closing: string | undefined;
  /** The block that is being passed over, which ends at a brace with this indentation. */
  let skipped: { indent: number; isTest: boolean; isPlain: boolean } | undefined;

  for (const [index, raw] of splitLines(text).entries()) {
    let line = raw.trim();
    const block = closing ? undefined : BLOCKS.find(([opening]) => opening.test(line));
    if (block) [line, closing] = [line.replace(block[0], ''), block[1]];
    if (closing) {
      const end = line.indexOf(closing);
      if (end < 0) continue;
      [line, closing] = [line.slice(end + closing.length).trim(), undefined];
    }
    if (comment.test(line)) continue;
    const indent = raw.search(/\S/);
    const isTest = language === 'rust' && TEST_MODULE.test(line);
    if (!skipped && (isTest || TYPE_BLOCK.test(line))) skipped = { indent, isTest, isPlain: true };
    else if (skipped && /\)\s*(const\s*)?(\{.*)?$|=>|->.*\{/.test(line)) skipped.isPlain = false;
    const isSkipped = skipped && (skipped.isTest || skipped.isPlain);
    if (indent === skipped?.indent && /^\}|[;}]$/.test(line)) skipped = undefined;
    if (isSkipped || (language === 'c' && indent === 0 && PROTOTYPE.test(line))) continue;
    if (!IMPORT.test(line) && !STRUCTURE.test(line) && !NO_COVER.test(line)) code.add(index + 1);
    if (HEADER.test(line)) optional.add(index + 1);
  }
  return { code, headers: new Map(), definitions: new Set(), optional };
}
