import {
  isScript,
  languageOf,
  linesOf,
  outlineOf,
  parseScript,
  rangeOf,
  readText,
  splitLines,
  walk,
  type Focus,
  type Folder,
  type LineRange,
  type MutationTargets,
  type Span,
  type SyntaxNode,
} from '@codedecay/core';

/** Whole lines, or an exact span. Stryker tries the mutants that lie wholly inside it. */
export type MutationRange = LineRange | Span;

/** Expressions whose mutants change something in their middle, which may be on any of their lines. */
const INFIX = ['BinaryExpression', 'LogicalExpression', 'TemplateLiteral'];
const BODIES = ['BlockStatement', 'ClassBody'];

/** The changed lines, and the expressions that stick out of them, whose mutants Stryker would drop. */
export function widen(file: string, text: string, changed: LineRange[]): MutationRange[] {
  const tree = parseScript(file, text);
  if (!tree) return changed;
  const { code } = outlineOf(file, text);
  const changedLines = new Set(changed.flatMap(linesOf));
  const isAllChanged = (node: SyntaxNode) =>
    linesOf(rangeOf(node)).every((line) => changedLines.has(line) || !code.has(line));

  const holdsUnchangedBody = (expression: SyntaxNode) => {
    let found = false;
    walk(expression, (node) => {
      found ||= BODIES.includes(node.type) && !isAllChanged(node);
      return !found;
    });
    return found;
  };

  const spans: Span[] = [];
  walk(tree.program, (node) => {
    const [first, last] = rangeOf(node);
    const touched = changed.filter(([from, to]) => from <= last && first <= to);
    // The program of a component spans its template too.
    if (node === tree.program && languageOf(file) === 'component') return true;
    if (touched.length === 0 || touched.some(([from, to]) => from <= first && last <= to)) return false;

    // A literal or a call that opens on an unchanged line is left alone: it may hold hundreds of entries.
    const isTouchedExpression =
      INFIX.includes(node.type) || (node.type.endsWith('Expression') && changedLines.has(first));
    // Closing brackets are no code, so even a wholly new function sticks out of its changed lines.
    if (!isAllChanged(node) && (!isTouchedExpression || holdsUnchangedBody(node))) return true;
    spans.push(spanOf(node));
    return false;
  });
  return [...changed, ...spans];
}

function spanOf(node: SyntaxNode): Span {
  const [line, endLine] = rangeOf(node);
  return {
    line,
    endLine,
    column: (node.loc?.start.column ?? 0) + 1,
    endColumn: (node.loc?.end.column ?? 0) + 1,
  };
}

/** A range as the end of a `mutate` pattern, where columns count from 0. */
export function formatMutationRange(range: MutationRange): string {
  if (Array.isArray(range)) return `${range[0]}-${range[1]}`;
  const { line, column, endLine = line, endColumn } = range;
  return `${line}${column ? `:${column - 1}` : ''}-${endLine}${endColumn ? `:${endColumn - 1}` : ''}`;
}

/** What to mutate in some files: their changed lines or, without a focus, all. */
export function rangesIn({ workspace }: Folder, files: string[], focus?: Focus): MutationTargets {
  const ranges = files
    .filter((file) => isScript(file) && !file.endsWith('.astro'))
    .map((file) => {
      const [text, changed] = [readText(workspace.path(file)), focus?.[file]];
      return [file, changed ? widen(file, text, changed) : [[1, splitLines(text).length + 1]]];
    });
  return Object.fromEntries(ranges);
}
