import { oneLine, visible } from './wording';

/** Text that no Markdown renderer takes for markup, a link, a mention or an emoji. */
export function escapeMarkdown(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]|~$!]/g, '\\$&')
    .replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[@#](?<!&#)(?=\w)|:(?=\/\/|[a-z+]\w*:)|www(?=\.)/g, '$&&#8203;')
    .replace(/^\s*(?:(?=[#+=-])|\d+(?=[.)]))/, '$&\\');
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
  return [header.map(escapeMarkdown), header.map(() => '---'), ...rows.map((row) => row.map(escapeMarkdown))]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

function longestTicks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
