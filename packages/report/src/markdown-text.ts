import { proseParts } from './gaps';
import { oneLine, visible } from './wording';

/** What a renderer may take for markup, a mention, an issue, a link or an emoji. */
const MARKUP = /[\\`*[\]|~$<>&]|(?<![\p{L}\d])_|_(?![\p{L}\d])|[@#]\w|:\/\/|:[\w+-]+:|www\./u;
/** What starts a heading, a list or a rule when it is the first word of a line. */
const BLOCK_MARK = /^(?:[#+=-]+|\d+[.)])$/;

/** A word, or the command with which a message ends. Backticks within that would mean something to a shell. */
const PIECE = /(?<=\bRun: ).+|\S+/g;

/**
 * Text that stays text in any Markdown renderer. A word that could be more goes into a code span:
 * unlike an escape or an entity, that can be pasted from the page and from a pipe alike.
 */
export function escapeMarkdown(text: string): string {
  return oneLine(text)
    .trim()
    .replace(PIECE, (word, at: number) => {
      if (at === 0 && BLOCK_MARK.test(word)) return inlineCode(word);
      if (!MARKUP.test(word)) return word;
      const end = /\S[.,;:]$/.test(word) ? -1 : word.length;
      return inlineCode(word.slice(0, end)) + word.slice(end);
    });
}

/** One of our messages, with the code that it quotes as code. */
export function proseMarkdown(message: string): string {
  return proseParts(oneLine(message).trim())
    .map((part, at) => (at % 2 === 1 ? inlineCode(part) : part.replace(/\S(.*\S)?/, escapeMarkdown)))
    .join('');
}

export function inlineCode(text: string): string {
  const content = oneLine(text);
  const ticks = '`'.repeat(longestTicks(content) + 1);
  return ticks.length > 1 ? `${ticks} ${content} ${ticks}` : `${ticks}${content}${ticks}`;
}

export function codeBlock(text: string, language = 'text'): string {
  const fence = '`'.repeat(Math.max(3, longestTicks(text) + 1));
  return `${fence}${language}\n${visible(text)}\n${fence}`;
}

/** A table of plain text. */
export function markdownTable(header: string[], rows: string[][]): string {
  // A table is cut into cells before code spans are read.
  const toCell = (text: string) => escapeMarkdown(text).replaceAll('|', '\\|');
  return [header.map(toCell), header.map(() => '---'), ...rows.map((row) => row.map(toCell))]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

function longestTicks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** Our own Markdown as a terminal should show it. */
export function withoutMarkup(markdown: string): string {
  const plain = (text: string) =>
    text
      .replace(/^#+ |^\|( --- \|)+\n|^<\/?details>\n+|<\/?summary>$|^<summary>/gm, '')
      .replace(/(``+) (.+?) \1|`([^`\n]+)`|\*\*/g, '$2$3')
      .replaceAll('\\|', '|');
  return markdown.replace(
    /^(```+).*\n([^]*?)\n\1$|(?:^(?!```).*\n?)+/gm,
    (all, _, code?: string) => code?.replace(/^/gm, '    ') ?? plain(all),
  );
}
