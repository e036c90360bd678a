import {
  groupBy,
  lazy,
  memoize,
  namesDeclaredBy,
  parseScript,
  pathTo,
  placesIn,
  walk,
  type Mutant,
  type SyntaxNode,
  type SyntaxTree,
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
  /** A node without its casts or, for a constant whose name the file declares only once, what it was given. */
  valueOf(node: SyntaxNode): SyntaxNode;
  isDeclared(name: string): boolean;
}

const CAST = /^TS((As|Satisfies|NonNull)Expression|TypeAssertion)$/;

/** Gives the mutants of one file their surroundings. One in a component's template has none. */
export function siteFinder(file: string, text: string, mutants: Mutant[]): (mutant: Mutant) => Site {
  const [tree, { offsetOf }] = [parseScript(file, text), placesIn(text)];
  const keyOf = ({ line, column, mutator }: Mutant) => `${line}:${column} ${mutator}`;
  const alike = groupBy(mutants, keyOf);
  const codeOf = memoize((node: SyntaxNode | null | undefined) =>
    text.slice(node?.start ?? 0, node?.end ?? 0).replace(/\s/g, ''),
  );
  const values = lazy(() => valuesIn(tree));
  const isDeclared = (name: string) => values().has(name);
  function valueOf(node: SyntaxNode): SyntaxNode {
    if (CAST.test(node.type) && 'expression' in node) return valueOf(node.expression as SyntaxNode);
    const value = node.type === 'Identifier' ? values().get(node.name) : undefined;
    // Going only backwards, constants that name each other make no circle.
    return value && (value.end ?? 0) <= (node.start ?? 0) ? valueOf(value) : node;
  }
  return (mutant) => {
    const { line, column, endLine = line, endColumn, mutator, replacement = '' } = mutant;
    const path = tree
      ? pathTo({ start: offsetOf(line, column), end: offsetOf(endLine, endColumn) }, tree)
      : [];
    // With no semicolon, a call and its statement have the same text.
    const isStatement = mutator === 'CallExpression' && path[1]?.type === 'ExpressionStatement';
    const rank = alike.get(keyOf(mutant))?.indexOf(mutant) ?? 0;
    return { mutator, replacement, path: path.slice(Number(isStatement)), codeOf, rank, valueOf, isDeclared };
  };
}

/** Every name that a file declares, with its value where that is certain. */
function valuesIn(tree: SyntaxTree | undefined): Map<string, SyntaxNode | undefined> {
  const values = new Map<string, SyntaxNode | undefined>();
  if (!tree) return values;
  walk(tree.program, (node, parent) => {
    // These only tell the compiler of a global.
    if (('declare' in node && node.declare) || node.type === 'TSInterfaceDeclaration') return false;
    const isConstant =
      node.type === 'VariableDeclarator' &&
      node.id.type === 'Identifier' &&
      parent?.type === 'VariableDeclaration' &&
      parent.kind === 'const';
    const isImport = parent?.type === 'ImportDeclaration' && 'local' in node;
    for (const name of isImport ? [node.local.name] : namesDeclaredBy(node))
      values.set(name, (isConstant && !values.has(name) && node.init) || undefined);
    return true;
  });
  return values;
}

/** The statements before and after `path[at]` in its block. */
export function siblingsOf(path: SyntaxNode[], at: number): Record<'before' | 'after', SyntaxNode[]> {
  const block = path[at + 1];
  const all: SyntaxNode[] = block?.type === 'BlockStatement' ? block.body : [];
  const place = all.indexOf(path[at] as SyntaxNode);
  return { before: all.slice(0, place), after: all.slice(place + 1) };
}
