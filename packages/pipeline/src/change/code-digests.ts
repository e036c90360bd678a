import { fileAtCommit, memoize, Tokens, unlessRefused } from '@codedecay/core';
import { shortDigest } from '@codedecay/trials';
import { textBefore } from './meaning/text';
import type { Change } from './scope';

/** Gives a changed script a digest that no comment alters. */
export type CodeDigester = (file: string, text: string) => string;

/**
 * Where only comments differ from the base, the digest is that of the base's bytes, so that the many unchanged
 * files need not be parsed. One digester serves all the checks of a process.
 */
export function codeDigester(root: string, { base, files }: Change): CodeDigester {
  const hunksOf = new Map(files.map(({ file, hunks }) => [file, hunks]));
  const digestOf = memoize((file: string) =>
    memoize((text: string) => {
      const { digest } = new Tokens(file, text);
      const isSame = (other: string) => new Tokens(file, other).digest === digest;
      // The hunks show most edits to be real ones, which saves a call of git for each.
      const old =
        base && isSame(textBefore(text, hunksOf.get(file) ?? []))
          ? unlessRefused(() => fileAtCommit(root, base, file))
          : undefined;
      return old && isSame(new TextDecoder().decode(old)) ? shortDigest(old) : digest;
    }),
  );
  return (file, text) => digestOf(file)(text);
}
