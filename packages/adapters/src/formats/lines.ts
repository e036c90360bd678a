import { createReadStream } from 'node:fs';

/** Streams a text file's chunks, so that memory does not grow with the report. */
export async function* textChunks(path: string): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const chunk of createReadStream(path)) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

/**
 * Calls `visit` with each line, trimmed, and tells whether the file ends with a line break.
 * A callback, since an iterator's promise per line is the main cost.
 */
export async function forEachLine(
  path: string,
  visit: (line: string, number: number) => void,
): Promise<boolean> {
  let [rest, number] = ['', 0];
  for await (const chunk of textChunks(path)) {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines) visit(line.trim(), ++number);
  }
  if (rest) visit(rest.trim(), ++number);
  return number > 0 && !rest;
}
