import { splitLines } from '../text';
import type { Outline } from './outline-model';
import { outlineByStatement } from './outline-by-statement';
import { DIALECTS } from './dialects';

const COMMENT = { hash: /^#/, slashes: /^(\/\/|<!--.*-->$)/ };
const IMPORT = /^(import\b|package\s|using\s+[\w.]+;|use\s+[\w:\\{}, *]+;|#include\b)/;
const STRUCTURE = /^([\s{}()[\];,:]|\b(else|try|finally|do|end)\b)*$/;
const NO_COVER = /LCOV_EXCL_LINE/;

/** Text that runs over several lines without being code: how it opens, and what closes it. */
const BLOCKS: [opening: RegExp, closing: string][] = [
  [/^\/\*/, '*/'],
  [/^<style\b/, '</style>'],
];

/** An outline from the look of each line, for languages that we do not parse. In doubt, a line is code. */
export function outlineByLine(language: string | undefined, text: string): Outline {
  const dialect = DIALECTS[language ?? ''];
  if (dialect) return outlineByStatement(dialect, text);

  const comment = language === 'ruby' ? COMMENT.hash : COMMENT.slashes;
  const code = new Set<number>();
  let closing: string | undefined;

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
    if (!IMPORT.test(line) && !STRUCTURE.test(line) && !NO_COVER.test(line)) code.add(index + 1);
  }
  return { code, headers: new Map(), definitions: new Set() };
}
