import { FormatError } from '../errors';

export interface Hunk {
  /** The first added line in today's file; for a pure deletion, the line that follows it. */
  line: number;
  added: number;
  removed: string[];
}

const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/**
 * Reads the hunks of `git diff --unified=0`, by today's path. Hunks are consumed by their stated
 * lengths, so a source line that looks like a header stays a source line.
 */
export function parsePatch(patch: string): Map<string, Hunk[]> {
  const files = new Map<string, Hunk[]>();
  const lines = patch.split('\n').filter((line) => !line.startsWith('\\'));
  let hunks: Hunk[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (line.startsWith('+++ ')) {
      hunks = [];
      if (line !== '+++ /dev/null') files.set(unquote(line.slice(4)).slice('b/'.length), hunks);
    }
    const header = HUNK_HEADER.exec(line);
    if (!header) continue;
    const [removed, start, added] = [Number(header[1] ?? 1), Number(header[2]), Number(header[3] ?? 1)];
    const body = lines.slice(index + 1, index + 1 + removed + added);
    if (body.length < removed + added || !body.every((text, at) => text[0] === (at < removed ? '-' : '+'))) {
      throw new FormatError(`The diff is cut off or damaged after "${header[0]}".`);
    }
    hunks.push({
      line: added === 0 ? start + 1 : start,
      added,
      removed: body.slice(0, removed).map((text) => text.slice(1).replace(/\r$/, '')),
    });
    index += body.length;
  }
  return files;
}

/** Git ends a name that holds a space with a tab, and quotes one that holds control characters. */
function unquote(name: string): string {
  const bare = name.replace(/\t$/, '');
  if (!bare.startsWith('"')) return bare;
  return bare
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}
