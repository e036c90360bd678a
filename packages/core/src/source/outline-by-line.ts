import { splitLines } from '../text';
import type { Outline } from './outline';

const COMMENT = { hash: /^#/, slashes: /^(\/\/|<!--.*-->$)/ };
const IMPORT = /^(import\b|package\s|from\s+\S+\s+import\b|using\s+[\w.]+;|use\s+[\w:\\{}, *]+;|#include\b)/;
const STRUCTURE = /^([\s{}()[\];,:]|\b(else|try|finally|do|end)\b)*$/;
const NO_COVER = /#\s*pragma:?\s*no\s*cover|LCOV_EXCL_LINE/;

/** Text that runs over several lines without being code: how it opens, and what closes it. */
const BLOCKS: [opening: RegExp, closing: string][] = [
  [/^\/\*/, '*/'],
  [/^r?"""/, '"""'],
  [/^r?'''/, "'''"],
  [/^(from\s+\S+\s+)?import\s*\(/, ')'],
  [/^<style\b/, '</style>'],
];

/** An outline from the look of each line, for languages that we do not parse. In doubt, a line is code. */
export function outlineByLine(language: string | undefined, text: string): Outline {
  const comment = language === 'python' || language === 'ruby' ? COMMENT.hash : COMMENT.slashes;
  const code = new Set<number>();
  let closing: string | undefined;
  let isInString = false;

  for (const [index, raw] of splitLines(text).entries()) {
    let line = raw.trim();
    // Triple quotes that end a string which began after code must not be taken to open a docstring.
    const block = closing || isInString ? undefined : BLOCKS.find(([opening]) => opening.test(line));
    if (block) [line, closing] = [line.replace(block[0], ''), block[1]];
    if (closing) {
      const end = line.indexOf(closing);
      if (end < 0) continue;
      [line, closing] = [line.slice(end + closing.length).trim(), undefined];
    }
    if (comment.test(line)) continue;
    if (line.split(/"""|'''/).length % 2 === 0) isInString = !isInString;
    if (!IMPORT.test(line) && !STRUCTURE.test(line) && !NO_COVER.test(line)) code.add(index + 1);
  }
  return { code, headers: new Map(), definitions: new Set() };
}
