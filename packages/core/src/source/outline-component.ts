import { splitLines } from '../text';
import { linesOf } from '../model/lines';
import type { Outline } from './outline-model';
import { scriptRangesOf } from './syntax';

const NO_MARKUP =
  /^\uFEFF?<(script|style)\b[^]*?<\/\1\s*>|<!--[^]*?-->|^<\/?template\b[^>\n]*>|(?<![^])---$[^]*?^---$/gm;
const ONLY_CLOSES = /^(\s|<\/[\w.:-]*>|\/?>|\{\/\w+\})*$/;

/** Adds the lines of a component's template to the outline of its scripts. Most tools count only some of them. */
export function withTemplate(file: string, text: string, scripts: Outline | undefined): Outline | undefined {
  if (!scripts && scriptRangesOf(file, text).length > 0) return undefined;
  const markup = splitLines(text.replace(NO_MARKUP, (block) => block.replace(/[^\n]/g, ' ')));
  const template = linesOf([1, markup.length]).filter((line) => !ONLY_CLOSES.test(markup[line - 1] ?? ''));
  const code = [...(scripts?.code ?? []), ...template].sort((a, b) => a - b);
  return {
    headers: new Map(),
    definitions: new Set(),
    ...scripts,
    code: new Set(code),
    optional: new Set(template),
  };
}
