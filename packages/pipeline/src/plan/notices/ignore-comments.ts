import { addedLines, ignoredLines, languageOf, parseScript, splitLines } from '@codedecay/core';
import { textBefore } from '../../change/meaning/text';
import type { Scope } from '../../change/scope';
import type { Notice } from '../run-plan';

const IGNORE_COMMENT =
  /(?:\/\/|\/\*|#|<!--).*?\b((?:istanbul|c8|v8) ignore|node:coverage (?:ignore|disable)|Stryker disable|nosem(?:grep)?|pragma:? ?no ?(?:cover|mutate)|LCOV_EXCL_(?:LINE|START))\b/;
const ENDS_HIDING = /ignore (stop|end)\b/;
/** Formatters change these. */
const LAYOUT = /[\s'"`,;()]/g;

/** Hints that hide more than they did: new ones, those that stand before other code, and those whose range grew. */
export function ignoreComments({ files, textOf }: Scope): Notice[] {
  return files
    .filter(({ file, kind }) => kind === 'source' || (kind === 'other' && languageOf(file)))
    .flatMap((change) => {
      const { file, hunks } = change;
      const text = textOf(file) ?? '';
      if (
        !IGNORE_COMMENT.test(text) &&
        !hunks.some(({ removed }) => removed.some((one) => /Stryker restore/.test(one)))
      )
        return [];
      const before = textBefore(text, hunks);
      const known = hintsIn(before).map(({ hidden }) => hidden);
      const added = new Set(addedLines(change));
      const fresh = hintsIn(text).filter(
        ({ hidden }) => !known.includes(hidden) || !known.splice(known.indexOf(hidden), 1),
      );
      const notices = fresh
        .filter(({ line }) => added.has(line))
        .map(({ line, comment }) => ({
          line,
          message: `This change adds the comment "${comment}", which hides code from the checks.`,
        }));
      const line = notices.length > 0 ? undefined : firstNewlyHidden(file, before, text);
      const grown = line
        ? [
            {
              line,
              message: 'This change puts more code under an ignore comment, which hides it from the checks.',
            },
          ]
        : [];
      return [...notices, ...grown].map((notice) => ({ rule: 'silenced', file, ...notice }));
    });
}

/** Each hint with the start of the code that it stands on or before. */
function hintsIn(text: string): { line: number; comment: string; hidden: string }[] {
  const lines = splitLines(text);
  return lines.flatMap((source, at) => {
    const match = IGNORE_COMMENT.exec(source.slice(0, 2000));
    const [comment, index] = [match?.[1], match?.index];
    if (!comment || ENDS_HIDING.test(source)) return [];
    const code = source.slice(0, index).trim() ? source : lines.slice(at, at + 6).join('');
    return {
      line: at + 1,
      comment,
      hidden: `${comment} ${code.replace(LAYOUT, '').slice(0, source.replace(LAYOUT, '').length + 20)}`,
    };
  });
}

function firstNewlyHidden(file: string, before: string, text: string): number | undefined {
  const hiddenIn = (source: string) => {
    const tree = parseScript(file, source);
    const isIgnored = tree ? ignoredLines(tree) : () => false;
    let isDisabled = false;
    return splitLines(source).map((line, at) => {
      isDisabled =
        /Stryker disable(?! next-line)/.test(line) || (isDisabled && !/Stryker restore/.test(line));
      return (isDisabled || isIgnored(at + 1)) && !/^\s*(\/\/|\/?\*)/.test(line)
        ? line.replace(LAYOUT, '')
        : '';
    });
  };
  const old = hiddenIn(before).join('');
  return hiddenIn(text).findIndex((line) => !old.includes(line)) + 1 || undefined;
}
