import { addedLines, languageOf, splitLines } from '@codedecay/core';
import type { Scope } from '../../change/scope';
import type { Notice } from '../run-plan';

const IGNORE_COMMENT =
  /(?:\/\/|\/\*|#|<!--).*?\b((?:istanbul|c8|v8) ignore|node:coverage (?:ignore|disable)|Stryker disable|nosem(?:grep)?|pragma:? ?no ?cover|LCOV_EXCL_(?:LINE|START))\b/;

export function ignoreComments({ files, textOf }: Scope): Notice[] {
  return files
    .filter(({ file, kind }) => kind === 'source' || (kind === 'other' && languageOf(file)))
    .flatMap((change) => {
      const lines = splitLines(textOf(change.file) ?? '');
      // A comment that only moved is not new.
      const removed = change.hunks.flatMap((hunk) => hunk.removed.map((text) => text.trim()));
      return addedLines(change).flatMap((line) => {
        const text = lines[line - 1]?.trim().slice(0, 2000) ?? '';
        const comment = IGNORE_COMMENT.exec(text)?.[1];
        if (!comment || (removed.includes(text) && removed.splice(removed.indexOf(text), 1))) return [];
        return [
          {
            rule: 'silenced',
            file: change.file,
            line,
            message: `This change adds the comment "${comment}", which hides code from the checks.`,
          },
        ];
      });
    });
}
