/** A syntax tree takes about a hundred times the memory of its text. */
const MOST_CHARACTERS = 1_000_000;

/** Keeps what was read from the latest text of some files: the plan, the checks and the judge all ask for the same few. */
export function keepingRecent<Value>(
  read: (file: string, text: string) => Value,
): (file: string, text: string) => Value {
  const recent = new Map<string, { text: string; value: Value }>();
  let characters = 0;
  return (file, text) => {
    const known = recent.get(file);
    if (known?.text === text) return known.value;
    characters += text.length - (known?.text.length ?? 0);
    if (characters > MOST_CHARACTERS) {
      recent.clear();
      characters = text.length;
    }
    const value = read(file, text);
    recent.set(file, { text, value });
    return value;
  };
}
