import {
  groupBy,
  memoize,
  parseScript,
  pathTo,
  placesIn,
  type Mutant,
  type SyntaxNode,
} from '@codedecay/core';

/** A mutant in its surroundings. */
export interface Site {
  mutator: string;
  replacement: string;
  /** The node that it replaces, and those around that, from the inside out. */
  path: SyntaxNode[];
  /** A node's text, without its white space. */
  codeOf(node: SyntaxNode | null | undefined): string;
  /** How many mutants of the same kind come before it on the same node. */
  rank: number;
}

/** Gives the mutants of one file their surroundings. One in a component's template has none. */
export function siteFinder(file: string, text: string, mutants: Mutant[]): (mutant: Mutant) => Site {
  const [tree, { offsetOf }] = [parseScript(file, text), placesIn(text)];
  const keyOf = ({ line, column, mutator }: Mutant) => `${line}:${column} ${mutator}`;
  const alike = groupBy(mutants, keyOf);
  const codeOf = memoize((node: SyntaxNode | null | undefined) =>
    text.slice(node?.start ?? 0, node?.end ?? 0).replace(/\s/g, ''),
  );
  return (mutant) => {
    const { line, column, endLine = line, endColumn, mutator, replacement = '' } = mutant;
    const path = tree
      ? pathTo({ start: offsetOf(line, column), end: offsetOf(endLine, endColumn) }, tree)
      : [];
    // With no semicolon, a call and its statement have the same text.
    const isStatement = mutator === 'CallExpression' && path[1]?.type === 'ExpressionStatement';
    const rank = alike.get(keyOf(mutant))?.indexOf(mutant) ?? 0;
    return { mutator, replacement, path: path.slice(Number(isStatement)), codeOf, rank };
  };
}

/** The statements before and after `path[at]` in its block. */
export function siblingsOf(path: SyntaxNode[], at: number): Record<'before' | 'after', SyntaxNode[]> {
  const block = path[at + 1];
  const all: SyntaxNode[] = block?.type === 'BlockStatement' ? block.body : [];
  const place = all.indexOf(path[at] as SyntaxNode);
  return { before: all.slice(0, place), after: all.slice(place + 1) };
}
