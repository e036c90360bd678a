const WORD = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;

export const wordsIn = (text: string) => new Set(text.match(WORD));

/** A rename is no edit of behaviour, and the old name would no longer resolve. */
export const withNames = (renamed: Map<string, string>, oldText: string) =>
  oldText.replace(WORD, (word) => renamed.get(word) ?? word);
