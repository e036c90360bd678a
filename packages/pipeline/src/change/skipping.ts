import { languageOf } from '@codedecay/core';

/** Python and Go skip a test that has another name. In Python, decorators may come before its name. */
const NAMED = /^(\s*(?:async def|def|func) )(?=test|Test|Example|Fuzz|Benchmark)/;

/** A test file in which the tests that start on these lines do not run. Every line keeps its place. */
export function withSkippedTests(file: string, text: string, starts: number[]): string {
  const isByName = ['python', 'go'].includes(languageOf(file) ?? '');
  let isDue = false;
  return text
    .split('\n')
    .map((line, at) => {
      const isStart = starts.includes(at + 1);
      if (!isByName) return isStart ? line.replace(/\b(it|test)(?=\s*[.(])/, '$1.skip') : line;
      isDue ||= isStart;
      const skipped = isDue ? line.replace(NAMED, '$1_') : line;
      isDue &&= skipped === line && !/^\s*(async def|def|func) /.test(line);
      return skipped;
    })
    .join('\n');
}
