import {
  DIALECTS,
  groupBy,
  languageOf,
  linesOf,
  scriptRangesOf,
  splitLines,
  type Hunk,
} from '@codedecay/core';

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const TOKEN = String.raw`[\p{L}\p{N}_$]+|\+\+|--|&&|\|\||<<|>>|->|=>|<-|::|\*\*|\/\/|[-+*\/%&|^<>=!:]=|\n|\S`;
/** Comments that a compiler acts on. */
const DIRECTIVE = /^\/\/(go:|export |line )|^#!|coding[:=]/;
/** In the others, a line break may end a statement. */
const FREE_FORM = /\.(java|cs|rs|php|dart|c|cc|cpp|cxx|h|hpp|m|mm|vue|svelte|astro)$/;

/** A hunk with the line of the base's file at which it starts. */
export type PlacedHunk = Hunk & { oldLine: number };

/** The base's text, made from today's and the hunks, which saves a call of git for each file. */
export function textBefore(text: string, hunks: Hunk[]): string {
  const lines = splitLines(text);
  for (const { line, added, removed } of hunks.toReversed())
    lines.splice(line - 1, added, removed.join('\n') + (removed.length > 0 ? '\n' : '\0'));
  return lines.map((line) => (line === '\0' ? '' : line.endsWith('\n') ? line : `${line}\n`)).join('');
}

/** The hunks that change more than comments and the white space that the language ignores. */
export function meaningfulHunks(file: string, before: string, text: string, hunks: Hunk[]): PlacedHunk[] {
  const [old, today] = [tokensByLine(file, before), tokensByLine(file, text)];
  const spell = (tokens: typeof old, lines: Iterable<number>) =>
    [...lines].flatMap((line) => tokens.get(line)?.map(({ token }) => token) ?? []).join('\0');
  if (spell(old, old.keys()) === spell(today, today.keys())) return [];

  let shift = 0;
  return hunks.flatMap((hunk) => {
    const { line, added, removed } = hunk;
    const oldLine = line + shift;
    shift += removed.length - added;
    const isSame =
      spell(old, linesOf([oldLine, oldLine + removed.length - 1])) ===
      spell(today, linesOf([line, line + added - 1]));
    return isSame ? [] : { ...hunk, oldLine };
  });
}

/** A file without its comments and the white space that its language ignores. */
export function spellingOf(file: string, text: string): string {
  return [...tokensByLine(file, text).values()]
    .flatMap((tokens) => tokens.map(({ token }) => token))
    .join('\0');
}

/** A component's scripts are compared as scripts, so only the rest of it counts here. */
function tokensByLine(file: string, text: string): Map<number, { token: string }[]> {
  const language = languageOf(file);
  const literals = DIALECTS[language ?? '']?.literals.source ?? `()${STRING}`;
  const scripts = language === 'component' ? scriptRangesOf(file, text) : [];
  const tokens: { line: number; token: string }[] = [];
  const indents = [0];
  let [line, lineStart, depth, isAtStart] = [1, 0, 0, true];

  for (const { 0: token, 1: comment, index } of text.matchAll(new RegExp(`${literals}|${TOKEN}`, 'gmu'))) {
    const isSkipped =
      (comment && !DIRECTIVE.test(comment.trim())) ||
      scripts.some(([from, to]) => from <= index && index < to);
    if (token === '\n') {
      const endsStatement = depth === 0 && !isAtStart && !FREE_FORM.test(file);
      if (endsStatement) tokens.push({ line, token });
      isAtStart ||= endsStatement;
    } else if (!isSkipped) {
      if (isAtStart && language === 'python')
        tokens.push({ line, token: `level ${levelOf(indents, index - lineStart)}` });
      isAtStart = false;
      depth = Math.max(0, depth + (opens(token, language) ? 1 : closes(token, language) ? -1 : 0));
      // A string of several lines belongs to each of them.
      for (const [at, part] of token.split(/\r?\n/).entries())
        tokens.push({ line: line + at, token: `${part} ` });
    }
    line += token.split('\n').length - 1;
    if (token.includes('\n')) lineStart = index + token.lastIndexOf('\n') + 1;
  }
  return groupBy(tokens, (one) => one.line);
}

const opens = (token: string, language?: string) =>
  token === '(' || token === '[' || (token === '{' && language === 'python');
const closes = (token: string, language?: string) =>
  token === ')' || token === ']' || (token === '}' && language === 'python');

/** In Python, how deep a statement lies means something, and how wide the indentation is does not. */
function levelOf(indents: number[], width: number): number {
  while (width < (indents.at(-1) ?? 0)) indents.pop();
  if (width > (indents.at(-1) ?? 0)) indents.push(width);
  return indents.length;
}
