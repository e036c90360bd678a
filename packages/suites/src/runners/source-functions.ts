import { isFunction, linesOf, outlineOf, parseScript, rangeOf, walk } from '@codedecay/core';

export interface SourceFunction {
  first: number;
  last: number;
  /** It is an argument, so that its first line is also that of a call. */
  isCallback: boolean;
}

/** The parts of an Istanbul report's file that say what ran. */
export interface MeasuredFile {
  statementMap: Record<string, Span>;
  s: Record<string, number>;
  fnMap: Record<string, { loc: Span }>;
  f: Record<string, number>;
}

type Span = Record<'start' | 'end', { line: number }>;

/** A script's functions, from the outside in. */
export function functionsOf(file: string, text: string): SourceFunction[] {
  const found: SourceFunction[] = [];
  const tree = parseScript(file, text);
  if (!tree) return found;
  walk(tree.program, (node, parent) => {
    if (!isFunction(node)) return;
    const [first, last] = rangeOf(node);
    found.push({ first, last, isCallback: /(Call|New)Expression$/.test(parent?.type ?? '') });
  });
  return found;
}

export function spanOfLine(line: number): Span {
  return { start: { line }, end: { line } };
}

/** A bundler drops a function that nothing uses, and a report then says nothing of it. No test ran it. */
export function addDroppedFunctions(measured: MeasuredFile, file: string, text: string): void {
  const spans = [...Object.values(measured.statementMap), ...Object.values(measured.fnMap).map((f) => f.loc)];
  const known = new Set(spans.map(({ start }) => start.line));
  const dropped = functionsOf(file, text)
    .map(({ first, last }) => linesOf([first, last]))
    .filter((lines) => !lines.some((line) => known.has(line)));
  if (dropped.length === 0) return;
  const { code } = outlineOf(file, text);
  for (const line of dropped.flat().filter((one) => code.has(one))) {
    measured.statementMap[`dropped-${line}`] = spanOfLine(line);
    measured.s[`dropped-${line}`] = 0;
  }
}
