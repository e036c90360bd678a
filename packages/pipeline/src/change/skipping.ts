import { grammarOf } from './test-grammar';

/** A test file in which the tests that start on these lines do not run. Every line keeps its place. */
export function withSkippedTests(file: string, text: string, starts: number[]): string {
  const grammar = grammarOf(file);
  let isDue = false;
  return text
    .split('\n')
    .map((line, at) => {
      const isStart = starts.includes(at + 1);
      if (!grammar) return isStart ? line.replace(/\b(it|test)(?=\s*[.(])/, '$1.skip') : line;
      // Decorators may come before the name.
      isDue ||= isStart;
      if (!isDue || !grammar.beforeName.test(line)) return line;
      isDue = false;
      return grammar.test.test(line.trim()) ? line.replace(grammar.beforeName, '$1_') : line;
    })
    .join('\n');
}
