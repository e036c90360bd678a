import { splitLines } from '@codedecay/core';

export const TEST_FUNCTION = /^func\s+((?:Test|Example|Fuzz)[\p{L}\p{N}_]*)\s*\(/u;

/** Each test's line in a file, by name. Go's own events name only a test's package. */
export function testsIn(text: string): Map<string, number> {
  return new Map(
    splitLines(text).flatMap((line, at) => {
      const name = TEST_FUNCTION.exec(line)?.[1];
      return name ? [[name, at + 1] as const] : [];
    }),
  );
}
